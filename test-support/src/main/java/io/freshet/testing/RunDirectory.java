package io.freshet.testing;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The temporary directory that holds this JVM's server data, logs and a record of its child processes.
 *
 * <p>The {@link Reaper} clears it at the first of three chances: the shutdown hook; a watchdog shell that sees its
 * pipe close when this JVM dies; the next run, which finds the lock free. The monitor orders additions against the
 * hook, so nothing is added once the hook has begun.
 */
final class RunDirectory {
    private static final String WATCHDOG =
            "trap '' INT HUP TERM QUIT; read -r _; if [ -d \"$0\" ]; then exec \"$@\"; fi";

    private static @Nullable RunDirectory current;

    private final Path root;

    @SuppressWarnings("UnusedVariable") // Held so that the lock and the pipe last as long as the JVM.
    private final List<Object> lifelines;

    private boolean exiting;

    private RunDirectory() throws IOException {
        root = Files.createTempDirectory(Reaper.PREFIX).toAbsolutePath();
        // PostgreSQL may run as another user, who has to pass through.
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx--x--x"));
        lifelines = List.of(lock(root), startWatchdog(root));
    }

    static synchronized RunDirectory get() {
        if (current == null) {
            RunDirectory run = Unchecked.get(RunDirectory::new);
            Runtime.getRuntime().addShutdownHook(new Thread(run::exit, "freshet-testing-cleanup"));
            current = run;
            Reaper.reapDeadNeighbours(run.root);
        }
        return current;
    }

    synchronized Path newDirectory(String name) {
        refuseIfExiting();
        return Unchecked.get(() -> Files.createTempDirectory(root, name.replaceAll("[^\\w.-]", "_") + "-"));
    }

    synchronized Process spawn(ProcessBuilder builder) {
        refuseIfExiting();
        Process process = Unchecked.get(builder::start);
        record(process.toHandle());
        return process;
    }

    synchronized void record(ProcessHandle process) {
        if (!exiting) {
            Reaper.record(root, process);
        }
    }

    private void refuseIfExiting() {
        if (exiting) {
            throw new IllegalStateException("The JVM is shutting down");
        }
    }

    private synchronized void exit() {
        exiting = true;
        Reaper.reap(root);
    }

    private static FileChannel lock(Path root) throws IOException {
        // Renamed once locked, so that no other run sees it free.
        Path unlocked = root.resolve("new-" + Reaper.LOCK);
        FileChannel channel = FileChannel.open(unlocked, CREATE_NEW, WRITE);
        channel.lock();
        Files.move(unlocked, root.resolve(Reaper.LOCK));
        return channel;
    }

    private static Process startWatchdog(Path root) throws IOException {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", WATCHDOG, root.toString()));
        command.addAll(JavaCommand.main(List.of(), Reaper.class, List.of(root.toString())));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }
}
