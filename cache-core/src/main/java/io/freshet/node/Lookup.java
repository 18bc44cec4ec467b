package io.freshet.node;

import io.freshet.KeyCodec;
import io.freshet.Keys;
import io.freshet.Read;
import io.freshet.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One key on its way through the levels. It belongs to the reader's thread. */
final class Lookup<K, V> {

    /** As the caller gave it, and as the loader gets it. */
    final K given;

    final String text;

    /** As L1 holds it. */
    final K canonical;

    private @Nullable Read<V> answer;
    private long currentAsOf;

    Lookup(K given, KeyCodec<K> keys) {
        List<@Nullable String> parts = keys.toParts(given);
        this.given = given;
        this.text = Keys.join(parts);
        this.canonical = keys.fromParts(parts);
    }

    /** The value reflects every write before {@code currentAsOf}. */
    void answer(@Nullable V value, Source source, long currentAsOf) {
        this.answer = new Read<>(value, source);
        this.currentAsOf = currentAsOf;
    }

    @Nullable
    Read<V> answer() {
        return answer;
    }

    long currentAsOf() {
        return currentAsOf;
    }

    static <K, V> List<Lookup<K, V>> unanswered(List<Lookup<K, V>> lookups) {
        return lookups.stream().filter(lookup -> lookup.answer == null).toList();
    }
}
