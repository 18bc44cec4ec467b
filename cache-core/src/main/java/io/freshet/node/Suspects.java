package io.freshet.node;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The copies on a node that differed from a reload, and wait for their invalidation or a second one. Thread-safe. */
final class Suspects {

    private static final int MAX_SUSPECTS = 256;
    private static final long MAX_BYTES = 16L << 20;

    static final class Suspect {
        final Audits<?, ?> audits;
        final String key;
        final Copy<?> copy;
        /** Null for an absence. */
        final byte @Nullable [] reloaded;
        /** Once the node is fresh as of this, a declared write that the reload saw has evicted the copy. */
        final long graceEndsAt;

        /** Whether it was picked for its second reload. For the auditor's loop alone. */
        boolean recalled;

        Suspect(Audits<?, ?> audits, String key, Copy<?> copy, byte @Nullable [] reloaded, long graceEndsAt) {
            this.audits = audits;
            this.key = key;
            this.copy = copy;
            this.reloaded = reloaded;
            this.graceEndsAt = graceEndsAt;
        }

        boolean isPastGrace(long freshAsOf) {
            return freshAsOf >= graceEndsAt;
        }

        private long bytes() {
            return copy.weight + (reloaded == null ? 0L : reloaded.length);
        }
    }

    private final List<Suspect> oldestFirst = new ArrayList<>();

    /** Those past their grace make room, since nobody has read them again. Returns those that were left out. */
    synchronized List<Suspect> add(Suspect suspect, long freshAsOf) {
        List<Suspect> leftOut = new ArrayList<>();
        while (isFull() && oldestFirst.get(0).isPastGrace(freshAsOf)) {
            leftOut.add(oldestFirst.remove(0));
        }
        (isFull() ? leftOut : oldestFirst).add(suspect);
        return leftOut;
    }

    private boolean isFull() {
        return oldestFirst.size() == MAX_SUSPECTS
                || oldestFirst.stream().mapToLong(Suspect::bytes).sum() >= MAX_BYTES;
    }

    synchronized @Nullable Suspect of(Copy<?> copy) {
        return oldestFirst.stream()
                .filter(suspect -> suspect.copy.equals(copy))
                .findFirst()
                .orElse(null);
    }

    /** Whoever removes a suspect counts its outcome. */
    synchronized boolean remove(Suspect suspect) {
        return oldestFirst.remove(suspect);
    }

    synchronized List<Suspect> all() {
        return List.copyOf(oldestFirst);
    }
}
