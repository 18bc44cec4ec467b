package io.freshet.publisher;

import io.freshet.log.Clears;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.outbox.Claims;
import io.freshet.outbox.Claims.Claim;
import io.freshet.outbox.Claims.Waiting;
import io.freshet.outbox.OutboxRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A round that is ready to send. It covers the whole of one snapshot, so no transaction straddles two rounds.
 *
 * @param overflowed whether caches are cleared because their rows did not fit
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Draft(Round round, byte[] record, Waiting source, boolean overflowed) {

    private static final int MAX_ROW_BYTES = 512 * 1024;

    /** Each costs a scan of the backlog. Past this, clearing everything is quicker. */
    private static final int MAX_OVERFLOWING_CACHES = 16;

    /** Returns the round for the claim, or null if the claim is lost. */
    static @Nullable Draft read(Claims claims, Claim claim) {
        Set<String> overflowing = new HashSet<>();
        while (true) {
            Waiting waiting = claims.readOutbox(claim, overflowing, MAX_ROW_BYTES);
            if (waiting == null) {
                return null;
            }
            if (waiting.rows() != null) {
                Round round = round(claim, waiting.rows(), overflowing);
                byte[] record = RoundFormat.encode(round);
                if (record.length <= RoundFormat.MAX_BYTES) {
                    return new Draft(round, record, waiting, !overflowing.isEmpty());
                }
            }
            if (overflowing.size() == MAX_OVERFLOWING_CACHES) {
                Round round = round(claim, Clears.ofAll(claim.version()), Map.of(), List.of());
                return new Draft(round, RoundFormat.encode(round), waiting, true);
            }
            overflowing.add(Collections.max(waiting.bytesByCache().entrySet(), Map.Entry.comparingByValue())
                    .getKey());
        }
    }

    boolean isHeartbeat() {
        return !overflowed && source.bytesByCache().isEmpty();
    }

    private static Round round(Claim claim, List<OutboxRow> rows, Set<String> overflowing) {
        Set<String> cleared = new HashSet<>(overflowing);
        Map<String, Set<String>> distinct = new HashMap<>();
        Set<Long> writeIds = new LinkedHashSet<>();
        for (OutboxRow row : rows) {
            Collection<String> keys = row.keys();
            if (keys == null) {
                cleared.add(row.cache());
            } else {
                distinct.computeIfAbsent(row.cache(), cache -> new LinkedHashSet<>())
                        .addAll(keys);
            }
            writeIds.add(row.writeId());
        }
        writeIds.remove(0L);
        distinct.keySet().removeAll(cleared);
        Map<String, List<String>> keys = new HashMap<>();
        distinct.forEach((cache, itsKeys) -> keys.put(cache, new ArrayList<>(itsKeys)));
        return round(claim, claim.clears().with(cleared, claim.version()), keys, new ArrayList<>(writeIds));
    }

    private static Round round(Claim claim, Clears clears, Map<String, List<String>> keys, List<Long> writeIds) {
        return new Round(claim.logId(), claim.version(), claim.previous(), clears, keys, writeIds);
    }
}
