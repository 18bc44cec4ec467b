package io.freshet.service.node.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.Version;
import io.freshet.service.node.table.Document;
import io.freshet.service.node.table.StoredRow;
import io.freshet.service.node.table.TableKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads by keys whose equality only the database can judge, such as case-insensitive text.
 *
 * <p>That a spelling equals a stored key stays true for ever, so threads may remember and forget such facts in any
 * order. A row cached under that stored key is then the answer. An absence there is not, as the row may have come back
 * in another spelling: only a lookup can say that there is no row.
 */
final class Spellings {

    private static final long MAX_BYTES = 8 << 20;
    private static final int ENTRY_BYTES = 128;

    private final Cache<String, String> storedKeys = Caffeine.newBuilder()
            .maximumWeight(MAX_BYTES)
            .weigher((String spelling, String stored) -> ENTRY_BYTES + 2 * (spelling.length() + stored.length()))
            .build();
    private final TableKey key;
    private final FreshetCache<String, Document> cache;
    private final Function<Set<String>, Map<String, Document>> loader;
    private final Lookups lookups;

    Spellings(
            TableKey key,
            FreshetCache<String, Document> cache,
            Function<Set<String>, Map<String, Document>> loader,
            Lookups lookups) {
        this.key = key;
        this.cache = cache;
        this.loader = loader;
        this.lookups = lookups;
    }

    Read<Document> read(String spelling, @Nullable Version atLeast) {
        // A row cached under a spelling proves that it is a stored key, so a new node can start from a warm Redis.
        if (storedKeys.getIfPresent(spelling) == null && cache.get(spelling) != null) {
            storedKeys.put(spelling, spelling);
        }
        return Objects.requireNonNull(readAll(Set.of(spelling), atLeast).get(spelling));
    }

    Map<String, Read<Document>> readAll(Set<String> spellings, @Nullable Version atLeast) {
        Map<String, Read<Document>> answers = readRemembered(spellings, atLeast);
        Set<String> open = new HashSet<>(spellings);
        open.removeAll(answers.keySet());
        if (open.isEmpty()) {
            return answers;
        }
        Map<String, StoredRow> rows = lookups.find(key, open);
        for (String spelling : open) {
            StoredRow row = rows.get(spelling);
            String stored = row == null ? null : key.of(row);
            if (stored == null) {
                storedKeys.invalidate(spelling);
            } else {
                storedKeys.put(spelling, stored);
                storedKeys.put(stored, stored);
            }
            answers.put(spelling, new Read<>(row == null ? null : row.toDocument(), Source.DATABASE));
        }
        // For the next reader. The rows in hand cannot be stored, as they were read before any load began.
        readRemembered(open, atLeast);
        return answers;
    }

    /** Answers for the spellings whose stored key is known and has a row. */
    private Map<String, Read<Document>> readRemembered(Set<String> spellings, @Nullable Version atLeast) {
        Map<String, Read<Document>> answers = new HashMap<>();
        Map<String, String> known = storedKeys.getAllPresent(spellings);
        if (!known.isEmpty()) {
            Map<String, Read<Document>> reads = cache.readAll(Set.copyOf(known.values()), loader, atLeast);
            known.forEach((spelling, stored) -> {
                Read<Document> read = reads.get(stored);
                if (read != null && read.value() != null) {
                    answers.put(spelling, read);
                }
            });
        }
        return answers;
    }
}
