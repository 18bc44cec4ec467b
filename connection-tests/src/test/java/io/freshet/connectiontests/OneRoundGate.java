package io.freshet.connectiontests;

import io.freshet.testing.RedisTap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Grants a batch one round to Redis and no more. Thread-safe.
 *
 * <p>No command about the batch reaches any server until every awaited key has been asked for, so all were sent before
 * any reply. Then those commands pass. Later ones are held until the batch has returned, so it awaited none of them.
 */
final class OneRoundGate implements RedisTap.Gate {

    private static final Pattern ITEM = Pattern.compile("}items,(\\d+)");

    /**
     * @param complete whether every awaited key was asked for before any reply
     * @param asked each key, as often as a read named it
     * @param commands how many reads there were
     */
    record Seen(boolean complete, List<Long> asked, int commands) {}

    private final List<Runnable> held = new ArrayList<>();
    private final Set<Object> heldConnections = new HashSet<>();
    private final Set<Long> batch = new HashSet<>();
    private final Set<Long> awaited = new HashSet<>();
    private final List<Long> asked = new ArrayList<>();
    private int commands;

    synchronized void begin(Collection<Long> ids, Collection<Long> awaitedIds) {
        batch.addAll(ids);
        awaited.addAll(awaitedIds);
        asked.clear();
        commands = 0;
    }

    synchronized Seen end() {
        Seen seen = new Seen(awaited.isEmpty(), List.copyOf(asked), commands);
        batch.clear();
        awaited.clear();
        release();
        return seen;
    }

    @Override
    public synchronized void offer(Object connection, List<String> command, Runnable pass) {
        List<Long> ids = batch.isEmpty() ? List.of() : idsIn(command);
        if (ids.isEmpty() && !heldConnections.contains(connection)) {
            pass.run();
            return;
        }
        heldConnections.add(connection);
        held.add(pass);
        if (!ids.isEmpty() && isRead(command)) {
            commands++;
            asked.addAll(ids);
            if (awaited.removeAll(ids) && awaited.isEmpty()) {
                release();
            }
        }
    }

    private List<Long> idsIn(List<String> command) {
        return command.stream()
                .map(ITEM::matcher)
                .filter(Matcher::find)
                .map(name -> Long.valueOf(name.group(1)))
                .filter(batch::contains)
                .toList();
    }

    /** A read names an entry and then its mark. A fill or a sweep starts with the mark, and the others have none. */
    private static boolean isRead(List<String> command) {
        return command.get(0).equals("MGET")
                || (ITEM.matcher(command.get(3)).find() && command.get(4).endsWith("}"));
    }

    private void release() {
        held.forEach(Runnable::run);
        held.clear();
        heldConnections.clear();
    }
}
