package io.freshet.node;

import io.freshet.KeyCodec;
import io.freshet.Keys;
import io.freshet.Read;
import io.freshet.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One key on its way through the levels. One step of its read uses it at a time. */
final class Lookup<K, V> {
    /** As the caller gave it, and as the loader gets it. */
    final K given;

    final String text;

    /** As L1 holds it. */
    final K canonical;

    Tolerance tolerance = Tolerance.UNEXPIRED;
    KeyLock lock = new KeyLock();

    /** What the last read of Redis found, until that is judged. */
    @Nullable
    Sighting sighting;

    /** The copy that answered, if it is due. */
    @Nullable
    Copy<V> due;

    /** As for the copy that answered. */
    boolean restsOnPut;

    private final Predicate<@Nullable V> wanted;
    private @Nullable Read<V> answer;
    private long currentAsOf;
    private Collection<String> tags = List.of();

    Lookup(K given, KeyCodec<K> keys, CacheSettings settings, Predicate<@Nullable V> wanted) {
        List<@Nullable String> parts = settings.normalise(keys.toParts(given));
        this.given = given;
        this.text = Keys.join(parts);
        this.canonical = keys.fromParts(parts);
        this.wanted = wanted;
    }

    /** The same key for work that may outlast this read, which takes the lock with it. */
    Lookup(Lookup<K, V> original, Tolerance tolerance) {
        this.given = original.given;
        this.text = original.text;
        this.canonical = original.canonical;
        this.wanted = original.wanted;
        this.tolerance = tolerance;
        this.lock = original.lock;
        original.lock = new KeyLock();
    }

    /** Takes another reader's value as the answer if this one can use it, and returns whether it did. */
    boolean offer(@Nullable V value, Source source, long currentAsOf, Collection<String> tags) {
        if (!wanted.test(value)) {
            return false;
        }
        answer(value, source, currentAsOf, tags);
        return true;
    }

    /** The value reflects every write before {@code currentAsOf}. */
    void answer(@Nullable V value, Source source, long currentAsOf, Collection<String> tags) {
        this.answer = new Read<>(value, source, tolerance == Tolerance.STALE);
        this.currentAsOf = currentAsOf;
        this.tags = tags;
    }

    @Nullable
    Read<V> answer() {
        return answer;
    }

    void passOnTo(LoadFrame outer, List<String> moreTags) {
        outer.inherit(currentAsOf, tags);
        outer.inherit(currentAsOf, moreTags);
        if (restsOnPut) {
            outer.restsOnPut = true;
        }
    }

    static <K, V> List<Lookup<K, V>> unanswered(List<Lookup<K, V>> lookups) {
        List<Lookup<K, V>> open = new ArrayList<>(lookups.size());
        for (Lookup<K, V> lookup : lookups) {
            if (lookup.answer == null) {
                open.add(lookup);
            }
        }
        return open;
    }

    /** Gives each lookup the answer of its twin. */
    static <K, V> void answerAs(List<Lookup<K, V>> lookups, List<Lookup<K, V>> twins) {
        for (int i = 0; i < twins.size(); i++) {
            Lookup<K, V> lookup = lookups.get(i);
            Lookup<K, V> twin = twins.get(i);
            lookup.answer = twin.answer;
            lookup.currentAsOf = twin.currentAsOf;
            lookup.tags = twin.tags;
        }
    }

    static <K, V> List<Lookup<K, V>> twins(List<Lookup<K, V>> lookups, Tolerance tolerance) {
        return lookups.stream().map(lookup -> new Lookup<>(lookup, tolerance)).toList();
    }
}
