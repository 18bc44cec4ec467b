package io.freshet.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Signals a process together with its descendants. Process groups will not do: PostgreSQL's children leave theirs. */
final class ProcessTree {
    private ProcessTree() {}

    /** Returns the processes that were suspended. */
    static List<ProcessHandle> freeze(ProcessHandle root) {
        // The root first, so that it forks no child after the listing.
        signal("STOP", List.of(root));
        List<ProcessHandle> members = members(root);
        signal("STOP", members);
        return members;
    }

    static void thaw(ProcessHandle root) {
        signal("CONT", members(root));
    }

    static void kill(ProcessHandle root) {
        List<ProcessHandle> members = freeze(root);
        members.forEach(ProcessHandle::destroyForcibly);
        if (!Poll.until(Poll.PATIENCE, () -> members.stream().noneMatch(ProcessTree::isRunning))) {
            throw new IllegalStateException("Processes survived SIGKILL: " + members);
        }
    }

    static void signal(String signal, List<ProcessHandle> processes) {
        String pids = processes.stream()
                .filter(ProcessHandle::isAlive)
                .map(process -> Long.toString(process.pid()))
                .collect(Collectors.joining(" "));
        if (!pids.isEmpty()) {
            // The shell's own kill, since slim systems have no /bin/kill.
            Command.output(List.of("/bin/sh", "-c", "kill -s " + signal + " " + pids));
        }
    }

    /** A zombie counts as alive, and stays one where init does not reap, but it has no command any more. */
    static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    private static List<ProcessHandle> members(ProcessHandle root) {
        List<ProcessHandle> members = new ArrayList<>();
        if (root.isAlive()) {
            members.addAll(root.descendants().toList());
            members.add(root);
        }
        return members;
    }
}
