package io.freshet.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A wall clock for one JVM, which can be set while that runs. Its monotonic clock stays true. Needs Linux and gcc. */
public final class WallClock {
    private final Path library;
    private final Path offset;

    public WallClock() {
        Path directory = RunDirectory.get().newDirectory("wall-clock");
        Path source = directory.resolve("wall-clock.c");
        library = directory.resolve("wall-clock.so");
        offset = directory.resolve("offset");
        Unchecked.run(() -> {
            try (InputStream text = requireNonNull(WallClock.class.getResourceAsStream("wall-clock.c"))) {
                Files.copy(text, source);
            }
        });
        String gcc = Programs.require("gcc").toString();
        LocalProcess.runToEnd(
                "gcc",
                directory,
                new ProcessBuilder(
                        gcc, "-shared", "-fPIC", "-O2", "-o", library.toString(), source.toString(), "-ldl"));
        setOffBy(Duration.ZERO);
    }

    /** What the process must be started with. */
    public Map<String, String> environment() {
        return Map.of("LD_PRELOAD", library.toString(), "WALL_CLOCK_OFFSET", offset.toString());
    }

    public void setOffBy(Duration error) {
        ByteBuffer seconds = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        // In place, since the process has the file mapped.
        Unchecked.run(
                () -> Files.write(offset, seconds.putLong(error.toSeconds()).array(), CREATE, WRITE));
    }
}
