package io.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a JVM ends, its frozen children and its files go, and nobody else's do. */
class CleanupTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    static final class Idle {
        public static void main(String[] arguments) throws InterruptedException {
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    /** Has a child JVM, and PostgreSQL too where the servers are local processes. */
    static final class Owner {
        public static void main(String[] arguments) throws InterruptedException {
            JavaProcess.main("idle", Idle.class, List.of(), List.of()).freeze();
            if (Backend.chosen() instanceof LocalBackend) {
                Servers.start().postgres().freeze();
            }
            System.out.println("ready");
            Idle.main(arguments);
        }
    }

    static final class NextRun {
        public static void main(String[] arguments) {
            RunDirectory.get();
        }
    }

    @TempDir
    Path temp;

    private JavaProcess owner;
    private List<ProcessHandle> family;

    @BeforeEach
    void startOwner() throws IOException {
        Files.setPosixFilePermissions(temp, PosixFilePermissions.fromString("rwx--x--x"));
        owner = launch(Owner.class);
        owner.awaitOutput("ready", TIMEOUT);
        ProcessHandle handle = ProcessHandle.of(owner.pid()).orElseThrow();
        family = new ArrayList<>(List.of(handle));
        family.addAll(handle.descendants().filter(ProcessTree::isRunning).toList());
        assertThat(family).hasSizeGreaterThanOrEqualTo(3);
        assertThat(temp).isNotEmptyDirectory();
    }

    @AfterEach
    void leaveNothingAfterAFailure() {
        family.forEach(ProcessTree::kill);
    }

    @Test
    void anOrdinaryExitLeavesNothing() {
        ProcessTree.signal("TERM", family.subList(0, 1));
        awaitNothingLeft();
    }

    @Test
    void aSignalToEveryProcessLeavesNothing() {
        // As Ctrl-C does, but a build started in the background inherits an ignored SIGINT.
        ProcessTree.signal("TERM", family);
        awaitNothingLeft();
    }

    @Test
    void theWatchdogCleansUpAfterAKill() {
        family.get(0).destroyForcibly();
        awaitNothingLeft();
    }

    @Test
    void theNextRunCleansUpOnlyOnceTheOwnerIsDead() {
        runNext();
        assertThat(family).allMatch(ProcessTree::isRunning);

        ProcessHandle watchdog = family.stream()
                .filter(process -> process.info().command().orElse("").endsWith("sh"))
                .findFirst()
                .orElseThrow();
        ProcessTree.kill(watchdog);
        family.get(0).destroyForcibly();
        owner.awaitExit(TIMEOUT);
        assertThat(temp).isNotEmptyDirectory();

        runNext();
        awaitNothingLeft();
    }

    @Test
    void aProcessThatOnlyReusesARecordedIdIsSpared(@TempDir Path directory) throws IOException {
        Path run = Files.createDirectory(directory.resolve("run"));
        Files.writeString(run.resolve("processes"), owner.pid() + " 1000000\n");
        Reaper.reap(run);
        assertThat(run).doesNotExist();
        assertThat(owner.isAlive()).isTrue();
        owner.stop();
    }

    private void runNext() {
        assertThat(launch(NextRun.class).awaitExit(TIMEOUT)).isZero();
    }

    private JavaProcess launch(Class<?> main) {
        String servers = "-Dfreshet.servers=" + Setting.get("freshet.servers", "local");
        return JavaProcess.main(main.getSimpleName(), main, List.of("-Djava.io.tmpdir=" + temp, servers), List.of());
    }

    private void awaitNothingLeft() {
        await().atMost(TIMEOUT).untilAsserted(() -> {
            assertThat(family).noneMatch(ProcessTree::isRunning);
            assertThat(temp).isEmptyDirectory();
        });
    }
}
