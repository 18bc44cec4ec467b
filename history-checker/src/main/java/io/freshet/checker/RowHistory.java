package io.freshet.checker;

import static io.freshet.checker.Promise.BOUNDED_STALENESS;
import static io.freshet.checker.Promise.NO_RESURRECTION;
import static io.freshet.checker.Promise.ONLY_COMMITTED_DATA;
import static io.freshet.checker.Promise.READ_YOUR_WRITES;
import static io.freshet.checker.Promise.STRONG_WRITES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.checker.Write.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row's recent writes, in the only order in which they can commit. {@link History} guards it. */
final class RowHistory {
    private final Object row;
    private final long bound;
    private final Violations violations;
    private final List<Write> writes = new ArrayList<>();
    private final Map<String, Integer> readsPastTheBound = new HashMap<>();
    private long lastRevision = History.FIRST_REVISION;
    private long lastReplacement = Write.NOT_REPLACED;

    RowHistory(Object row, long bound, Violations violations) {
        this.row = row;
        this.bound = bound;
        this.violations = violations;
        Write first = new Write(lastRevision, false);
        first.outcome = Outcome.COMMITTED;
        writes.add(first);
    }

    long begin() {
        writes.add(new Write(++lastRevision, false));
        return lastRevision;
    }

    long lastRevision() {
        return lastRevision;
    }

    void committed(long revision, Receipt receipt) {
        int place = placeOf(revision, writes.size());
        writes.get(place).receipt = receipt;
        confirm(place, receipt.at());

        int before = placeOf(receipt.replaced(), place);
        if (before < 0) {
            violation(ONLY_COMMITTED_DATA, "the database held " + receipt.replaced() + ", which nobody wrote");
            return;
        }
        confirm(before, receipt.at());
        for (Write skipped : writes.subList(before + 1, place)) {
            neverCommitted(skipped);
        }
    }

    void rolledBack(long revision) {
        neverCommitted(writes.get(placeOf(revision, writes.size())));
    }

    void beginRestore(long revision) {
        if (writes.get(writes.size() - 1).revision != revision) {
            writes.stream()
                    .filter(write -> write.outcome == Outcome.UNKNOWN)
                    .forEach(write -> write.outcome = Outcome.UNKNOWABLE);
            writes.add(new Write(revision, true));
        }
    }

    void stored(long revision, long at) {
        int place = placeOf(revision, writes.size());
        if (place < 0) {
            violation(ONLY_COMMITTED_DATA, "the database holds " + revision + ", which is no recent write");
            return;
        }
        confirm(place, at);
        // The others may yet commit.
        writes.subList(place + 1, writes.size()).stream()
                .filter(later -> later.outcome == Outcome.COMMITTED || later.firstShownBy != null)
                .forEach(this::neverCommitted);
    }

    /** Returns for how long the revision had been replaced when the read began. */
    long judge(Read<?> read, long revision, @Nullable String applied) {
        if (lastReplacement < read.began() - bound) {
            readsPastTheBound.merge(read.node(), 1, Integer::sum);
        }
        int place = placeOf(revision, writes.size());
        if (place < 0) {
            boolean forgotten = revision >= History.FIRST_REVISION && revision <= lastRevision;
            if (forgotten) {
                violation(BOUNDED_STALENESS, read, revision, "was replaced minutes before");
            } else {
                violation(ONLY_COMMITTED_DATA, read, revision, "nobody committed");
            }
            return forgotten ? History.MEMORY.toNanos() : 0;
        }
        Write write = writes.get(place);
        if (write.outcome == Outcome.ROLLED_BACK) {
            violation(ONLY_COMMITTED_DATA, read, revision, "was rolled back");
            return 0;
        }
        if (write.outcome == Outcome.UNKNOWN && !write.isRestore && write.firstShownBy == null) {
            // Either it has committed, or showing it is a violation that its outcome will reveal.
            write.firstShownBy = read.node();
            replaceThoseBefore(place, read.ended());
        }
        if (write.replacedBy >= read.began()) {
            return 0;
        }
        for (Write later : writes.subList(place + 1, writes.size())) {
            if (later.receipt != null && later.receipt.at() < read.began()) {
                judgeMissed(later.receipt, read, revision, applied);
            }
        }
        long staleness = read.began() - write.replacedBy;
        if (staleness > bound) {
            violation(
                    BOUNDED_STALENESS,
                    read,
                    revision,
                    "was replaced " + NANOSECONDS.toMillis(staleness) + " ms before");
        }
        return staleness;
    }

    /** Within the bound a read may miss a finished write, except in these cases. */
    private void judgeMissed(Receipt missed, Read<?> read, long revision, @Nullable String applied) {
        if (read.node().equals(missed.node())) {
            violation(READ_YOUR_WRITES, read, revision, "the same node had replaced");
        }
        if (missed.strong()) {
            violation(STRONG_WRITES, read, revision, "a strong write had replaced");
        }
        String version = missed.version();
        if (version != null && version.equals(read.minVersion())) {
            violation(READ_YOUR_WRITES, read, revision, "is older than the version that it was given");
        }
        if (version != null && applied != null && Versions.hasReached(applied, version)) {
            violation(NO_RESURRECTION, read, revision, "was replaced in " + version + ", having applied " + applied);
        }
    }

    int readsPastTheBound(String node) {
        return readsPastTheBound.getOrDefault(node, 0);
    }

    void forgetThoseReplacedBefore(long time) {
        writes.removeIf(write -> write.replacedBy < time);
    }

    int size() {
        return writes.size();
    }

    private void confirm(int place, long at) {
        Write write = writes.get(place);
        if (write.outcome == Outcome.ROLLED_BACK) {
            violation(ONLY_COMMITTED_DATA, "revision " + write.revision + " was refused, yet committed");
        }
        write.outcome = Outcome.COMMITTED;
        replaceThoseBefore(place, at);
    }

    private void replaceThoseBefore(int place, long at) {
        for (int i = place - 1; i >= 0 && writes.get(i).replacedBy > at; i--) {
            writes.get(i).replacedBy = at;
            lastReplacement = at;
            readsPastTheBound.clear();
        }
    }

    private void neverCommitted(Write write) {
        if (write.outcome == Outcome.COMMITTED) {
            violation(ONLY_COMMITTED_DATA, "revision " + write.revision + " was acknowledged, but is not stored");
        } else if (write.outcome == Outcome.UNKNOWN && write.firstShownBy != null) {
            violation(
                    ONLY_COMMITTED_DATA, write.firstShownBy + " showed " + write.revision + ", which never committed");
        }
        write.outcome = Outcome.ROLLED_BACK;
    }

    /** The last such write before the end, or -1. */
    private int placeOf(long revision, int end) {
        int place = end - 1;
        while (place >= 0 && writes.get(place).revision != revision) {
            place--;
        }
        return place;
    }

    private void violation(Promise promise, Read<?> read, long revision, String which) {
        violation(promise, read.node() + " returned revision " + revision + ", which " + which);
    }

    private void violation(Promise promise, String description) {
        violations.add(promise, row + ": " + description);
    }
}
