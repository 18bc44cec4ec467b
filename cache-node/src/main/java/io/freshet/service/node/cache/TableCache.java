package io.freshet.service.node.cache;

import static java.util.stream.Collectors.joining;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Version;
import io.freshet.Write;
import io.freshet.service.node.problem.Problem;
import io.freshet.service.node.table.Database;
import io.freshet.service.node.table.Document;
import io.freshet.service.node.table.KeyText;
import io.freshet.service.node.table.StoredRow;
import io.freshet.service.node.table.TableKey;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows in the cache. The entry for a key is the row whose stored key is spelt just so, or the absence of one.
 * A write knows the stored spellings before and after, and so reaches every entry that it makes wrong.
 */
public final class TableCache implements DeclaredCache {

    /** Raise this when the JSON for some value changes. */
    private static final int FORMAT = 1;

    private final TableKey key;
    private final Database database;
    private final FreshetCache<String, Document> cache;
    private final @Nullable Spellings spellings;

    TableCache(Freshet freshet, String name, TableKey key, Database database, Lookups lookups, boolean filtered) {
        this.key = key;
        this.database = database;
        FreshetCache<String, Document> plain = freshet.cache(
                name,
                KeyText.CODEC,
                Codec.ofImmutable(shape(key), Document::bytes, Document::new, Document::heapBytes));
        this.cache = filtered ? plain.filtered(this::scanKeys) : plain;
        this.spellings = key.isExact() ? null : new Spellings(key, cache, this::load, lookups);
    }

    private static String shape(TableKey key) {
        return key.table().columns().stream()
                .map(column -> column.name() + " " + column.type().sql().declared())
                .collect(joining(", ", "row " + FORMAT + " of " + key.table().name() + " (", ") by " + key.names()));
    }

    public TableKey key() {
        return key;
    }

    @Override
    public String keyOf(String spelling) {
        return key.parse(spelling);
    }

    @Override
    public String keyOf(List<@Nullable String> parts) {
        return key.of(parts);
    }

    public Read<Document> read(String one, @Nullable Version atLeast) {
        return spellings == null ? cache.read(one, this::loadOne, atLeast) : spellings.read(one, atLeast);
    }

    /** Returns an answer for each key. */
    public Map<String, Read<Document>> readAll(Set<String> keys, @Nullable Version atLeast) {
        return spellings == null ? cache.readAll(keys, this::load, atLeast) : spellings.readAll(keys, atLeast);
    }

    public Problem noRow(String one) {
        return Problem.notFound("Cache " + Problem.quote(cache.name()) + " has no row with key " + Problem.quote(one));
    }

    private void scanKeys(Consumer<? super String> each) {
        database.scanKeys(key, row -> {
            String stored = key.of(row);
            if (stored != null) {
                each.accept(stored);
            }
        });
    }

    private @Nullable Document loadOne(String one) {
        return load(Set.of(one)).get(one);
    }

    private Map<String, Document> load(Set<String> keys) {
        Map<String, Document> documents = new HashMap<>();
        database.find(key, keys).forEach((asked, row) -> {
            if (asked.equals(key.of(row))) {
                documents.put(asked, row.toDocument());
            }
        });
        return documents;
    }

    @Override
    public Write invalidate(List<String> keys) {
        // The row has changed already, so not even the database knows the spelling under which it was cached.
        return spellings == null ? cache.invalidateAll(keys) : cache.clear();
    }

    /** Removes the entries of these rows, which belong to this table's family. */
    Write invalidateRows(Collection<StoredRow> rows) {
        Set<String> keys = new HashSet<>();
        for (StoredRow row : rows) {
            String stored = key.of(row);
            if (stored == null) {
                // An application may still have a spelling for it.
                return cache.clear();
            }
            keys.add(stored);
        }
        return cache.invalidateAll(keys);
    }

    @Override
    public Write clear() {
        return cache.clear();
    }
}
