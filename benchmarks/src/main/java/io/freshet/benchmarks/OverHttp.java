package io.freshet.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.benchmarks.contenders.Contender;
import io.freshet.testing.JavaProcess;
import io.freshet.testing.Ports;
import io.freshet.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code cache-node} and a {@link PlainService} under {@code wrk}, with 16 connections and every row cached. */
final class OverHttp {
    static final String ENTRIES = "/v1/caches/articles/entries";

    private static final int ROWS = 10_000;
    private static final int BATCH = 100;
    private static final Duration WARM_UP = Duration.ofSeconds(40);
    private static final Pattern RATE = Pattern.compile("Requests/sec: *([0-9.]+)");
    private static final String SCRIPT = """
            local requests, last = {}, 0
            function init(arguments)
              for path in io.lines(arguments[1]) do requests[#requests + 1] = wrk.format("GET", path) end
            end
            function request()
              last = last % #requests + 1
              return requests[last]
            end
            """;

    private final Servers servers;
    private final Map<String, String> settings;
    private final Duration measured;
    private final String apiKey = UUID.randomUUID().toString();
    private final Path directory = Benchmarks.root().resolve("benchmarks/target");

    OverHttp(Servers servers, Map<String, String> settings, Duration measured) {
        this.servers = servers;
        this.settings = settings;
        this.measured = measured;
    }

    void run(Scoreboard scores) throws IOException {
        String database = servers.postgres().createDatabase();
        servers.postgres().execute(database, """
                CREATE TABLE article AS
                SELECT n::bigint id, 'Product ' || n name, repeat('x', 220) description, n / 100.0 price, now() changed
                FROM generate_series(0, %d) n;
                ALTER TABLE article ADD PRIMARY KEY (id)""".formatted(ROWS - 1));
        Map<String, String> own = new HashMap<>(settings);
        own.putAll(servers.springProperties(database));
        own.put("server.address", "127.0.0.1");

        Map<String, String> node = new HashMap<>(own);
        node.putAll(Map.of(
                "freshet.namespace",
                database,
                "freshet.api-keys.read",
                apiKey,
                "freshet.caches.articles.table",
                "article",
                "freshet.caches.articles.key",
                "id"));
        Path jar = Benchmarks.root().resolve("cache-node/target/cache-node.jar");
        measure(Contender.FRESHET.title, node, options -> JavaProcess.jar("node", jar, options, List.of()), scores);

        own.put("spring.cache.type", "none");
        own.put("server.tomcat.max-keep-alive-requests", "10000");
        measure(
                "Spring MVC",
                own,
                options -> JavaProcess.main("plain", PlainService.class, options, List.of()),
                scores);
    }

    private void measure(
            String contender, Map<String, String> own, Function<List<String>, JavaProcess> launch, Scoreboard scores)
            throws IOException {
        int port = Ports.free();
        List<String> options = new ArrayList<>(Benchmarks.asSystemProperties(own));
        options.addAll(List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", "-Dserver.port=" + port));
        List<String> single = Arrays.stream(Workload.zipf(ROWS, 0.99, 1 << 16))
                .mapToObj(id -> ENTRIES + '/' + id)
                .toList();
        List<String> batches = IntStream.range(0, ROWS / BATCH)
                .mapToObj(page -> IntStream.range(page * BATCH, (page + 1) * BATCH)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining("&key=", ENTRIES + "?key=", "")))
                .toList();
        try (JavaProcess service = launch.apply(options)) {
            service.awaitOutput("Tomcat started", Duration.ofMinutes(2));
            wrk(port, batches, WARM_UP.dividedBy(2));
            wrk(port, single, WARM_UP);
            scores.add("HTTP, one key, requests/s", contender, wrk(port, single, measured));
            scores.add("HTTP, 100 keys, requests/s", contender, wrk(port, batches, measured));
        }
        servers.redis().flush();
    }

    private double wrk(int port, List<String> paths, Duration length) throws IOException {
        Process wrk = new ProcessBuilder(
                        "wrk",
                        "--threads=1",
                        "--connections=16",
                        "--timeout=30s",
                        "--duration=" + length.toSeconds(),
                        "--header=Authorization: Bearer " + apiKey,
                        "--script=" + Files.writeString(directory.resolve("wrk.lua"), SCRIPT),
                        "http://127.0.0.1:" + port,
                        Files.write(directory.resolve("paths.txt"), paths).toString())
                .redirectErrorStream(true)
                .start();
        String report = new String(wrk.getInputStream().readAllBytes(), UTF_8);
        Matcher rate = RATE.matcher(report);
        if (report.contains("Non-2xx") || report.contains("Socket errors") || !rate.find()) {
            throw new IllegalStateException("Requests failed:\n" + report);
        }
        return Double.parseDouble(rate.group(1));
    }
}
