package io.freshet.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.freshet.log.OutboxRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The invalidations of one write and the puts that it carries, without repeats and in bounded memory. For one thread. */
final class Invalidations {
    /** For each cache. More become a clear. */
    private static final int MAX_KEY_BYTES = 256 * 1024;

    private static final int MAX_PUT_BYTES = 32 * 1024 * 1024;

    private static final class InCache {
        /** Null once the cache is cleared. */
        @Nullable
        Set<String> keys = new HashSet<>();

        int bytes;
        final List<String> unwrittenKeys = new ArrayList<>();
        boolean unwrittenClear;
        final Map<String, Put<?>> puts = new HashMap<>();
    }

    private final Puts register;
    private final Map<String, InCache> caches = new LinkedHashMap<>();
    private final Set<OutboxRow> provisional = new HashSet<>();
    private final List<OutboxRow> unwrittenProvisional = new ArrayList<>();

    /** Puts of running methods, which this write must not drop. */
    private final Set<Put<?>> carried = new LinkedHashSet<>();

    private long putBytes;

    Invalidations(Puts register) {
        this.register = register;
    }

    /** It ends the puts of those keys that came before. */
    void add(Invalidation invalidation) {
        Collection<String> keys = invalidation.keys();
        if (keys != null && keys.isEmpty()) {
            return;
        }
        InCache in = caches.computeIfAbsent(invalidation.cache(), name -> new InCache());
        for (String key : keys == null ? List.copyOf(in.puts.keySet()) : keys) {
            Put<?> ended = in.puts.remove(key);
            if (ended != null) {
                register.drop(ended);
            }
        }
        addKeys(in, keys);
    }

    /** Ends no put. */
    void addKeysOf(Invalidations other) {
        other.caches.forEach((cache, in) -> addKeys(caches.computeIfAbsent(cache, name -> new InCache()), in.keys));
    }

    private static void addKeys(InCache in, @Nullable Collection<String> keys) {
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

    /** Adds a later write's invalidations, and takes over its puts. */
    void addAll(Invalidations later) {
        later.caches.forEach((cache, in) -> add(new Invalidation(cache, in.keys)));
        later.puts().forEach(this::attach);
    }

    /** Call after its key was added. */
    void attach(Put<?> put) {
        putBytes += put.weight();
        if (putBytes > MAX_PUT_BYTES) {
            register.drop(put);
        } else {
            requireNonNull(caches.get(put.cache)).puts.put(put.key, put);
        }
    }

    void carry(Put<?> put) {
        carried.add(put);
    }

    void addProvisional(OutboxRow row) {
        if (provisional.add(row)) {
            unwrittenProvisional.add(row);
        }
    }

    Invalidations withoutPuts() {
        Invalidations keys = new Invalidations(register);
        keys.addKeysOf(this);
        return keys;
    }

    boolean isEmpty() {
        return caches.isEmpty();
    }

    Set<String> caches() {
        return caches.keySet();
    }

    boolean covers(String cache, String key) {
        InCache in = caches.get(cache);
        return in != null && (in.keys == null || in.keys.contains(key));
    }

    @Nullable
    Put<?> put(String cache, String key) {
        InCache in = caches.get(cache);
        return in == null ? null : in.puts.get(key);
    }

    /** The puts that this write commits. */
    List<Put<?>> puts() {
        List<Put<?>> puts = new ArrayList<>();
        caches.values().forEach(in -> puts.addAll(in.puts.values()));
        return puts;
    }

    /** Its own puts, and those that it carries. */
    Set<Put<?>> spared() {
        Set<Put<?>> spared = new LinkedHashSet<>(carried);
        spared.addAll(puts());
        return spared;
    }

    void dropPuts() {
        puts().forEach(register::drop);
        caches.values().forEach(in -> in.puts.clear());
    }

    boolean hasUnwritten() {
        return !unwrittenProvisional.isEmpty()
                || caches.values().stream().anyMatch(in -> in.unwrittenClear || !in.unwrittenKeys.isEmpty());
    }

    /** Returns rows for what was added since the last call. */
    List<OutboxRow> takeUnwritten(long writeId) {
        List<OutboxRow> rows = new ArrayList<>(unwrittenProvisional);
        unwrittenProvisional.clear();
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
