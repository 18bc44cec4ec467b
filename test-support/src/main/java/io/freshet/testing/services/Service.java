package io.freshet.testing.services;

import io.freshet.testing.Await;
import io.freshet.testing.JavaProcess;
import io.freshet.testing.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A packaged service in its own JVM on loopback, with its health and meters. Thread-safe. */
public abstract class Service implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    /** Several JVMs start at once on few cores, and none lives long enough to repay the optimizing compiler. */
    static final List<String> JVM_OPTIONS = List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    /** Longer than any limit of the services, so that their own answer arrives first. */
    private static final Duration REQUEST_LIMIT = Duration.ofSeconds(30);

    /** A start takes seconds of processor time, of which a busy machine may give it a twentieth. */
    public static final Duration START_LIMIT = Duration.ofMinutes(5);

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final String name;
    private final int port = Ports.free();
    private final JavaProcess process;

    Service(
            String name,
            String module,
            Path configuration,
            Map<String, String> overrides,
            Map<String, String> environment) {
        this.name = name;
        List<String> arguments = new ArrayList<>(List.of(
                "--spring.config.location=" + configuration.toUri(),
                "--server.address=" + HOST,
                "--server.port=" + port));
        overrides.forEach((property, value) -> arguments.add("--" + property + "=" + value));
        List<String> options = new ArrayList<>(JVM_OPTIONS);
        // Otherwise three full collections in four leave garbage behind, which a soak would take for growth.
        options.add("-XX:MarkSweepAlwaysCompactCount=1");
        // A killed Tomcat leaves its temporary directories behind, so they go where the rest is cleaned up.
        options.add("-Djava.io.tmpdir=" + configuration.getParent());
        process = JavaProcess.jar(name, jar(module), options, arguments, environment);
    }

    static Path jar(String module) {
        String root = System.getProperty("freshet.root");
        if (root == null) {
            throw new IllegalStateException("Set -Dfreshet.root to the project's directory");
        }
        return Path.of(root, module, "target", module + ".jar");
    }

    public JavaProcess process() {
        return process;
    }

    public String url() {
        return "http://" + HOST + ":" + port;
    }

    /** Waits until the service takes requests. Throws with its output if it exits instead. */
    public void awaitReady() {
        Await.until(name + " is ready", START_LIMIT, () -> {
            if (!process.isAlive()) {
                throw new IllegalStateException(name + " has exited:\n" + process.output());
            }
            try {
                return send(request("/actuator/health/readiness")).succeeded();
            } catch (UncheckedIOException notListening) {
                return false;
            }
        });
    }

    public Answer health() {
        return send(request("/actuator/health"));
    }

    /** Freshet's part of the health alone, which does not wait for the database. */
    public Answer ownHealth() {
        return send(request("/actuator/health/freshet"));
    }

    /** Naming some, without the suffix {@code _total}, spares the service the others. */
    public Meters meters(String... only) {
        String query = only.length == 0 ? "" : "?includedNames=" + String.join(",", only);
        return new Meters(
                name, send(request("/actuator/prometheus" + query)).orThrow().body());
    }

    /** See {@link Meters#get}. */
    public double meter(String metric) {
        return meters().get(metric);
    }

    final HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url() + path)).timeout(REQUEST_LIMIT);
    }

    final Answer send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Answer(response.statusCode(), response.headers(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(name + " did not answer: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + name, e);
        }
    }

    @Override
    public void close() {
        process.close();
    }

    @Override
    public String toString() {
        return name;
    }
}
