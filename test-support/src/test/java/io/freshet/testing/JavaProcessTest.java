package io.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaProcessTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    static final class Ticker {
        public static void main(String[] arguments) throws InterruptedException {
            if (arguments.length > 0) {
                System.err.println(System.getProperty("reason"));
                System.exit(Integer.parseInt(arguments[0]));
            }
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("goodbye")));
            while (true) {
                System.out.println("tick from " + ProcessHandle.current().pid());
                Thread.sleep(10);
            }
        }
    }

    @Test
    void aStopRunsShutdownHooksAndAKillDoesNot() {
        try (JavaProcess process = ticker()) {
            process.freeze();
            process.stop();
            assertThat(process.output()).contains("goodbye");

            process.start();
            process.awaitOutput("tick", TIMEOUT);
            process.kill();
            assertThat(process.isAlive()).isFalse();
            assertThat(process.output()).doesNotContain("goodbye");
        }
    }

    @Test
    void doesNothingWhileFrozen() {
        try (JavaProcess process = ticker()) {
            process.freeze();
            String frozen = process.output();
            await().during(Duration.ofMillis(300)).until(() -> process.output().equals(frozen));
            process.thaw();
            await().until(() -> process.output().length() > frozen.length());
        }
    }

    @Test
    void aRestartBeginsANewOutput() {
        try (JavaProcess process = ticker()) {
            long first = process.pid();
            process.restart();
            process.awaitOutput("tick from " + process.pid(), TIMEOUT);
            assertThat(process.output()).doesNotContain("tick from " + first + "\n");
        }
    }

    @Test
    void waitsEndWithTheOutput() {
        try (JavaProcess process = ticker()) {
            assertThatThrownBy(() -> process.awaitOutput("tock", Duration.ofMillis(50)))
                    .hasMessageContainingAll("ticker did not print \"tock\" within 50 ms", "tick from");
            assertThatThrownBy(() -> process.awaitExit(Duration.ofMillis(50)))
                    .hasMessageContainingAll("ticker did not exit", "tick from");
        }
    }

    @Test
    void runsAJarAndNoticesItsExit(@TempDir Path directory) throws IOException {
        Path jar = directory.resolve("ticker.jar");
        assertThatThrownBy(() -> JavaProcess.jar("jar", jar, List.of(), List.of()))
                .hasMessageContaining("ticker.jar does not exist");
        packageTicker(jar);
        try (JavaProcess process = JavaProcess.jar("jar", jar, List.of("-Dreason=no luck"), List.of("3"))) {
            assertThatThrownBy(() -> process.awaitOutput("tick", Duration.ofDays(1)))
                    .hasMessageContainingAll("before it exited", "no luck");
            assertThat(process.awaitExit(TIMEOUT)).isEqualTo(3);
        }
    }

    private static JavaProcess ticker() {
        JavaProcess process = JavaProcess.main("ticker", Ticker.class, List.of(), List.of());
        process.awaitOutput("tick", TIMEOUT);
        return process;
    }

    private static void packageTicker(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Ticker.class.getName());
        String entry = Ticker.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream in = Ticker.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            in.transferTo(out);
        }
    }
}
