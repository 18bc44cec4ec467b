package io.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** Runs a short-lived system utility. */
final class Command {
    private Command() {}

    /** Returns what it printed, whatever its exit status. */
    static String output(List<String> command) {
        return Unchecked.get(() -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            process.onExit().join();
            return output.strip();
        });
    }
}
