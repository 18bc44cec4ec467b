package io.freshet.node;

import io.freshet.HotKey;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the hottest of the keys that it is shown. For one thread. */
final class HotKeys<K> {
    static final int MAX_LISTED = 100_000;

    private record Counted<K>(K key, long reads) {}

    private final int limit;
    private final Queue<Counted<K>> coldestFirst = new PriorityQueue<>(Comparator.comparingLong(Counted::reads));

    HotKeys(int limit) {
        if (limit < 1 || limit > MAX_LISTED) {
            throw new IllegalArgumentException("From 1 to " + MAX_LISTED + " hot keys can be listed, not " + limit);
        }
        this.limit = limit;
    }

    void offer(K key, long reads) {
        if (reads > (coldestFirst.size() < limit ? 0 : coldestFirst.element().reads())) {
            coldestFirst.add(new Counted<>(key, reads));
            if (coldestFirst.size() > limit) {
                coldestFirst.remove();
            }
        }
    }

    List<HotKey> hottestFirst(Function<K, String> text) {
        return coldestFirst.stream()
                .map(counted -> new HotKey(text.apply(counted.key()), counted.reads()))
                .sorted(Comparator.comparingLong(HotKey::reads).reversed())
                .toList();
    }

    /** Adds up the counts of equal keys. */
    static List<HotKey> merge(Stream<HotKey> keys, int limit) {
        HotKeys<String> merged = new HotKeys<>(limit);
        keys.collect(Collectors.toMap(HotKey::key, HotKey::reads, Long::sum)).forEach(merged::offer);
        return merged.hottestFirst(key -> key);
    }
}
