package io.freshet.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.outbox.OutboxRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The invalidations of one write, without repeats and in bounded memory. For one thread. */
final class Invalidations {

    /** For each cache. More become a clear. */
    private static final int MAX_KEY_BYTES = 256 * 1024;

    private static final class InCache {
        /** Null once the cache is cleared. */
        @Nullable
        Set<String> keys = new HashSet<>();

        int bytes;
        final List<String> unwrittenKeys = new ArrayList<>();
        boolean unwrittenClear;
    }

    private final Map<String, InCache> caches = new LinkedHashMap<>();

    static Invalidations of(String cache, @Nullable Collection<String> keys) {
        Invalidations invalidations = new Invalidations();
        invalidations.add(cache, keys);
        return invalidations;
    }

    /** With no keys at all, as opposed to an empty collection, it clears the cache. */
    void add(String cache, @Nullable Collection<String> keys) {
        InCache in = caches.computeIfAbsent(cache, name -> new InCache());
        Set<String> known = in.keys;
        if (known == null) {
            return;
        }
        if (keys != null) {
            for (String key : keys) {
                if (in.bytes <= MAX_KEY_BYTES && known.add(key)) {
                    in.unwrittenKeys.add(key);
                    in.bytes += key.getBytes(UTF_8).length + 1;
                }
            }
        }
        if (keys == null || in.bytes > MAX_KEY_BYTES) {
            in.keys = null;
            in.unwrittenKeys.clear();
            in.unwrittenClear = true;
        }
    }

    boolean isEmpty() {
        return caches.isEmpty();
    }

    boolean covers(String cache, String key) {
        InCache in = caches.get(cache);
        return in != null && (in.keys == null || in.keys.contains(key));
    }

    /** Returns rows for what was added since the last call. */
    List<OutboxRow> takeUnwritten(long writeId) {
        List<OutboxRow> rows = new ArrayList<>();
        caches.forEach((cache, in) -> {
            if (in.unwrittenClear || !in.unwrittenKeys.isEmpty()) {
                rows.add(new OutboxRow(writeId, cache, in.unwrittenClear ? null : List.copyOf(in.unwrittenKeys)));
                in.unwrittenKeys.clear();
                in.unwrittenClear = false;
            }
        });
        return rows;
    }

    /** Counts everything as unwritten again, after rows may have been rolled back. */
    void rewind() {
        for (InCache in : caches.values()) {
            in.unwrittenKeys.clear();
            if (in.keys == null) {
                in.unwrittenClear = true;
            } else {
                in.unwrittenKeys.addAll(in.keys);
            }
        }
    }
}
