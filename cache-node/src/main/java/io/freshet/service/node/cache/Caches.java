package io.freshet.service.node.cache;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.MisconfigurationException;
import io.freshet.service.node.problem.Problem;
import io.freshet.service.node.table.Database;
import io.freshet.service.node.table.KeyText;
import io.freshet.service.node.table.Table;
import io.freshet.service.node.table.TableKey;
import io.freshet.spring.FreshetProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The caches declared under {@code freshet.caches}, all opened at start-up. */
public final class Caches {

    private final Map<String, DeclaredCache> byName = new HashMap<>();

    public Caches(Freshet freshet, FreshetProperties properties, Database database) {
        Lookups lookups = new Lookups(database, properties.loads());
        properties.caches().forEach((name, settings) -> {
            String property = "freshet.caches." + name;
            if (settings.table() != null) {
                Table table = database.describe(settings.table(), property + ".table");
                TableKey key = TableKey.declared(table, settings.key(), property + ".key");
                if (settings.bloomFilter() && !key.isExact()) {
                    throw new MisconfigurationException(
                            "Cache '" + name
                                    + "' cannot have a Bloom filter, since only the database can compare values of its key "
                                    + key.names() + ".",
                            "Remove " + property + ".bloom-filter.");
                }
                byName.put(name, new TableCache(freshet, name, key, database, lookups, settings.bloomFilter()));
            } else if (settings.key().isEmpty()) {
                byName.put(name, new ApplicationCache(freshet.cache(name, KeyText.CODEC, Codec.text())));
            } else {
                throw new MisconfigurationException(
                        "Cache '" + name + "' has a key but no table.",
                        "Set " + property + ".table, or remove " + property + ".key.");
            }
        });
    }

    /** Returns the cache, or throws a {@link Problem}. */
    public DeclaredCache named(String name) {
        DeclaredCache cache = byName.get(name);
        if (cache == null) {
            throw Problem.notFound("Unknown cache " + Problem.quote(name) + ". Declare it under freshet.caches");
        }
        return cache;
    }

    /** Returns the cache if it serves a table, or throws a {@link Problem}. */
    public TableCache serving(String name) {
        if (named(name) instanceof TableCache cache) {
            return cache;
        }
        throw Problem.notFound("Cache " + Problem.quote(name) + " has no table, so it can only be invalidated here");
    }

    List<TableCache> onFamily(String family) {
        return byName.values().stream()
                .filter(TableCache.class::isInstance)
                .map(TableCache.class::cast)
                .filter(cache -> cache.key().table().family().equals(family))
                .toList();
    }
}
