package io.freshet.values;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Why a value cannot be written or read. It gathers the path to the place as it unwinds, and quotes no data. */
final class Refusal extends RuntimeException {

    private static final int MAX_STEPS_SHOWN = 12;

    private final Deque<String> path = new ArrayDeque<>();

    Refusal(String reason) {
        this(reason, null);
    }

    private Refusal(String reason, @Nullable Throwable cause) {
        super(reason, cause, false, false);
    }

    static Refusal of(Class<?> type, String problem) {
        return new Refusal(type.getTypeName() + ' ' + problem);
    }

    /** Keeps only the type of a foreign failure in the reason, since its message may quote data. */
    static Refusal from(Throwable failure) {
        return failure instanceof Refusal refusal
                ? refusal
                : new Refusal("copying it fails with " + failure.getClass().getName(), failure);
    }

    Refusal under(String step) {
        path.addFirst(step);
        return this;
    }

    String describe(DeclaredType root) {
        String steps = path.stream().limit(MAX_STEPS_SHOWN).collect(Collectors.joining());
        return root + ", at value" + steps + (path.size() > MAX_STEPS_SHOWN ? "..." : "") + ": " + getMessage();
    }
}
