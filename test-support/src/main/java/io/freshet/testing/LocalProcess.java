package io.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command that can be launched again and again, with its latest output in a file.
 *
 * <p>Thread-safe. Changes of state take the monitor; questions do not, so they are answered during a slow stop.
 */
final class LocalProcess implements Daemon {
    private final String name;
    private final Path directory;
    private final Path log;
    private final ProcessBuilder builder;
    private final String stopSignal;
    private volatile @Nullable Process process;

    /** The directory takes the log, and is deleted on close. */
    LocalProcess(String name, Path directory, ProcessBuilder builder, String stopSignal) {
        this.name = name;
        this.directory = directory;
        this.log = directory.resolve("output.log");
        this.builder = builder.redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        this.stopSignal = stopSignal;
    }

    /** Runs a preparatory command, such as one that formats the data directory. */
    static void runToEnd(String name, Path directory, ProcessBuilder builder) {
        LocalProcess step = new LocalProcess(name, directory, builder, "TERM");
        step.launch();
        try {
            int status = step.awaitExit(Poll.PATIENCE.multipliedBy(4));
            if (status != 0) {
                throw new ProcessFailure(name + " exited with status " + status, step.output());
            }
        } finally {
            step.kill();
        }
    }

    @Override
    public synchronized void launch() {
        if (!isAlive()) {
            process = RunDirectory.get().spawn(builder);
        }
    }

    @Override
    public boolean isAlive() {
        Process last = process;
        return last != null && last.isAlive();
    }

    @Override
    public synchronized void stop() {
        if (isAlive()) {
            thaw();
            ProcessTree.signal(stopSignal, List.of(handle()));
            try {
                awaitExit(Poll.PATIENCE);
            } finally {
                kill();
            }
        }
    }

    @Override
    public synchronized void kill() {
        if (isAlive()) {
            ProcessTree.kill(handle());
            awaitExit(Poll.PATIENCE);
        }
    }

    @Override
    public synchronized void freeze() {
        if (isAlive()) {
            // A frozen child cannot notice its parent's death, so the reaper must know it by name.
            ProcessTree.freeze(handle()).forEach(RunDirectory.get()::record);
        }
    }

    @Override
    public synchronized void thaw() {
        if (isAlive()) {
            ProcessTree.thaw(handle());
        }
    }

    @Override
    public String output() {
        return Files.exists(log) ? new String(Unchecked.get(() -> Files.readAllBytes(log)), UTF_8) : "";
    }

    @Override
    public Duration processorTime() {
        return Stream.concat(Stream.of(handle()), handle().descendants())
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public Path dataDirectory() {
        return directory.resolve("data");
    }

    @Override
    public synchronized void close() {
        kill();
        Reaper.delete(directory);
    }

    int awaitExit(Duration timeout) {
        Process last = launched();
        if (!Unchecked.get(() -> last.waitFor(timeout.toNanos(), TimeUnit.NANOSECONDS))) {
            throw new ProcessFailure(name + " did not exit within " + timeout.toMillis() + " ms", output());
        }
        return last.exitValue();
    }

    ProcessHandle handle() {
        return launched().toHandle();
    }

    private Process launched() {
        Process last = process;
        if (last == null) {
            throw new IllegalStateException(name + " was never launched");
        }
        return last;
    }
}
