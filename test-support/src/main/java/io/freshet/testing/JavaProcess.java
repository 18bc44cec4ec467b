package io.freshet.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A program in its own JVM, with the caller's java, environment and working directory. Thread-safe. */
public final class JavaProcess implements AutoCloseable {
    private final String name;
    private final LocalProcess process;

    private JavaProcess(String name, List<String> command, Map<String, String> environment) {
        this.name = name;
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        process = new LocalProcess(name, RunDirectory.get().newDirectory(name), builder, "TERM");
        process.launch();
    }

    /** Launches {@code java -jar} and returns at once. */
    public static JavaProcess jar(String name, Path jar, List<String> jvmOptions, List<String> arguments) {
        return jar(name, jar, jvmOptions, arguments, Map.of());
    }

    /** The same, with additions to the environment. */
    public static JavaProcess jar(
            String name, Path jar, List<String> jvmOptions, List<String> arguments, Map<String, String> environment) {
        if (!Files.isRegularFile(jar)) {
            throw new IllegalArgumentException(jar.toAbsolutePath() + " does not exist. Has it been packaged?");
        }
        return new JavaProcess(name, JavaCommand.jar(jvmOptions, jar, arguments), environment);
    }

    /** Launches a main class on the caller's classpath and returns at once. */
    public static JavaProcess main(String name, Class<?> main, List<String> jvmOptions, List<String> arguments) {
        return new JavaProcess(name, JavaCommand.main(jvmOptions, main, arguments), Map.of());
    }

    /** Launches the same command again, unless it is running, and returns at once. */
    public void start() {
        process.launch();
    }

    /** Thaws, sends SIGTERM and waits for the exit. */
    public void stop() {
        process.stop();
    }

    /** Sends SIGKILL and waits for the exit. */
    public void kill() {
        process.kill();
    }

    public void freeze() {
        process.freeze();
    }

    public void thaw() {
        process.thaw();
    }

    /** {@link #stop}, then {@link #start}. */
    public void restart() {
        stop();
        start();
    }

    /** Returns after a full collection. */
    public void collectGarbage() {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        LocalProcess.runToEnd(
                "jcmd",
                RunDirectory.get().newDirectory("jcmd"),
                new ProcessBuilder(jcmd, Long.toString(pid()), "GC.run"));
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public Duration processorTime() {
        return process.processorTime();
    }

    public long pid() {
        return process.handle().pid();
    }

    /** Returns the exit status, or throws when the time is up. */
    public int awaitExit(Duration timeout) {
        return process.awaitExit(timeout);
    }

    /** Standard output and error since the latest start. */
    public String output() {
        return process.output();
    }

    /** Waits until {@link #output} contains the text. Throws when the time is up, or as soon as the process exits. */
    public void awaitOutput(String text, Duration timeout) {
        Poll.until(timeout, () -> !isAlive() || output().contains(text));
        String output = output();
        if (!output.contains(text)) {
            String when = isAlive() ? "within " + timeout.toMillis() + " ms" : "before it exited";
            throw new ProcessFailure(name + " did not print \"" + text + "\" " + when, output);
        }
    }

    /** Kills the process. Its output stays readable until this JVM ends. */
    @Override
    public void close() {
        kill();
    }
}
