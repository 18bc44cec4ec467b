package io.freshet.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.HotKey;
import io.freshet.Keys;
import io.freshet.log.CacheNames;
import io.freshet.log.KeyLines;
import io.freshet.node.SharedTier.Locking;
import io.freshet.runtime.Futures;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps a list of the cluster's hottest keys in Redis, and fetches their entries for a node that starts. It never
 * loads: the entries pass the same checks as for any read. Thread-safe; nodes may overwrite each other's updates.
 */
final class WarmUp<K, V> {
    /** The list is an entry of this cache, under the name of the one that it is about. */
    static final String CACHE = CacheNames.HOT;

    private static final long LIST_TTL_MILLIS = Duration.ofHours(1).toMillis();
    private static final int MAX_LIST_CHARS = 4 << 20;
    private static final Pattern COUNT = Pattern.compile("[0-9]{1,15}");

    /** Small enough for large values to arrive within a read's time limit. */
    private static final int BATCH = 100;

    private final Levels<K, V> levels;
    private final LocalTier<K, V> local;
    private final Function<K, Lookup<K, V>> lookups;
    private final int maxKeys;
    private final String listKey;
    private final CacheMeters meters;
    private final NodeParts node;

    WarmUp(
            Levels<K, V> levels,
            LocalTier<K, V> local,
            Function<K, Lookup<K, V>> lookups,
            CacheSettings settings,
            CacheMeters meters,
            NodeParts node) {
        this.levels = levels;
        this.local = local;
        this.lookups = lookups;
        this.maxKeys = settings.use() == CacheSettings.Use.BOTH ? settings.warmUpKeys() : 0;
        this.listKey = Keys.join(List.of(levels.cache, HexFormat.of().toHexDigits(levels.shared.fingerprint)));
        this.meters = meters;
        this.node = node;
    }

    boolean isWanted() {
        return maxKeys > 0;
    }

    private Shelf shelf(LogView view) {
        return new Shelf(view.logId, CACHE, 0, 0);
    }

    /** Merges this node's hottest keys into the list, in which the older counts fade. */
    void share() {
        List<HotKey> own = isWanted() ? local.hottest(maxKeys, node.clock().nanos()) : List.of();
        if (own.isEmpty()) {
            return;
        }
        LogView view = node.progress().view();
        Stream<HotKey> faded =
                listed(view).stream().map(key -> new HotKey(key.key(), key.reads() - (key.reads() + 3) / 4));
        StringBuilder lines = new StringBuilder();
        for (HotKey key : HotKeys.merge(Stream.concat(faded, own.stream()), maxKeys)) {
            if (lines.length() < MAX_LIST_CHARS) {
                lines.append(key.reads()).append(' ').append(key.key()).append('\n');
            }
        }
        Content content = new Content(Content.Kind.VALUE, lines.toString().getBytes(UTF_8));
        node.shared()
                .fill(
                        shelf(view),
                        listKey,
                        new Entry(view.applied(), 0, LIST_TTL_MILLIS, LIST_TTL_MILLIS, List.of(), content));
    }

    private List<HotKey> listed(LogView view) {
        Found found = Futures.join(node.shared()
                        .read(
                                shelf(view),
                                List.of(listKey),
                                null,
                                node.scheduler().blocking()))
                .get(listKey);
        Entry entry = found == null ? null : found.entry();
        if (entry == null) {
            return List.of();
        }
        return KeyLines.split(new String(entry.content().bytes(), UTF_8)).stream()
                .map(line -> line.split(" ", 2))
                .filter(fields -> fields.length == 2 && COUNT.matcher(fields[0]).matches())
                .limit(maxKeys)
                .map(fields -> new HotKey(fields[1], Long.parseLong(fields[0])))
                .toList();
    }

    /** Fetches the hottest first, until L1 is full or the deadline has come. Returns how many it found. */
    int fetch(long deadline) {
        List<HotKey> hottest = isWanted() ? listed(node.progress().view()) : List.of();
        Caller caller = node.callers().current(false, null);
        int fetched = 0;
        for (int from = 0; from < hottest.size() && node.clock().nanos() < deadline && !local.isFull(); from += BATCH) {
            List<Lookup<K, V>> batch = new ArrayList<>();
            for (HotKey key : hottest.subList(from, Math.min(from + BATCH, hottest.size()))) {
                try {
                    batch.add(lookups.apply(local.key(key.key())));
                } catch (RuntimeException e) {
                    // Listed by an opening with another type of key.
                }
            }
            Futures.join(levels.readL2(batch, caller, Locking.NONE));
            fetched += batch.size() - Lookup.unanswered(batch).size();
        }
        meters.warmed.increment(fetched);
        return fetched;
    }
}
