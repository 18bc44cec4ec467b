package io.freshet.testing;

import java.util.List;

/** A server or a JVM did not do what it should. The message ends with the tail of its log. */
final class ProcessFailure extends IllegalStateException {
    private static final int TAIL_LINES = 60;

    ProcessFailure(String problem, String output) {
        super(problem + ". Its output ends:\n" + tail(output));
    }

    private static String tail(String output) {
        List<String> lines = output.lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }
}
