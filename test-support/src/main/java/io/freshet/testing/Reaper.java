package io.freshet.testing;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ends the processes that a {@link RunDirectory} recorded, and deletes it. */
final class Reaper {
    static final String PREFIX = "freshet-run-";
    static final String LOCK = "lock";

    private static final String PROCESSES = "processes";
    private static final Pattern PID_AND_START = Pattern.compile("(\\d+) (\\d+)\n");
    // Linux derives start times from the boot time, which each JVM may read a second differently.
    private static final long START_TOLERANCE_MILLIS = 1000;

    private Reaper() {}

    /** The watchdog's entry point. */
    public static void main(String[] arguments) {
        Path run = Path.of(arguments[0]);
        // The dying JVM's pipe may close a moment before its lock does.
        Poll.until(Poll.PATIENCE, () -> Unchecked.get(() -> reapIfDead(run)));
    }

    /** Records the start time too, which tells a process from a later one with the same id. */
    static void record(Path run, ProcessHandle process) {
        startMillis(process)
                .ifPresent(start -> Unchecked.run(() ->
                        Files.writeString(run.resolve(PROCESSES), process.pid() + " " + start + "\n", CREATE, APPEND)));
    }

    /** Reaps the same user's runs whose JVM has gone. */
    static void reapDeadNeighbours(Path own) {
        Unchecked.run(() -> {
            try (DirectoryStream<Path> runs =
                    Files.newDirectoryStream(own.resolve("..").normalize(), PREFIX + "*")) {
                runs.forEach(run -> reapNeighbour(own, run));
            }
        });
    }

    static void reap(Path run) {
        Unchecked.run(() -> {
            Path processes = run.resolve(PROCESSES);
            Matcher recorded = PID_AND_START.matcher(Files.exists(processes) ? Files.readString(processes) : "");
            while (recorded.find()) {
                kill(Long.parseLong(recorded.group(1)), Long.parseLong(recorded.group(2)));
            }
            // The lock goes last, so that the next run finishes an interrupted job.
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(run, entry -> !entry.endsWith(LOCK))) {
                entries.forEach(Reaper::delete);
            }
            delete(run);
        });
    }

    static void delete(Path path) {
        Unchecked.run(() -> {
            if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
                PostgresSharedMemory.release(path);
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                    entries.forEach(Reaper::delete);
                } catch (NoSuchFileException ignored) {
                    // A server was closed while the JVM was shutting down.
                }
            }
            Files.deleteIfExists(path);
        });
    }

    private static void reapNeighbour(Path own, Path run) {
        try {
            // Opening and closing our own lock file would release the lock.
            if (!run.getFileName().equals(own.getFileName())
                    && Files.isDirectory(run, NOFOLLOW_LINKS)
                    && Files.getOwner(run, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                reapIfDead(run);
            }
        } catch (IOException | UncheckedIOException ignored) {
            // Another run's remains must never fail this one.
        }
    }

    /** Returns false if the run's JVM, or another reaper, holds the lock. */
    private static boolean reapIfDead(Path run) throws IOException {
        try (FileChannel lock = FileChannel.open(run.resolve(LOCK), WRITE)) {
            if (lock.tryLock() == null) {
                return false;
            }
            reap(run);
            return true;
        } catch (NoSuchFileException alreadyReaped) {
            return true;
        }
    }

    private static void kill(long pid, long recordedStart) {
        ProcessHandle.of(pid)
                .filter(process -> startMillis(process)
                        .filter(start -> Math.abs(start - recordedStart) <= START_TOLERANCE_MILLIS)
                        .isPresent())
                .ifPresent(ProcessTree::kill);
    }

    private static Optional<Long> startMillis(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli);
    }
}
