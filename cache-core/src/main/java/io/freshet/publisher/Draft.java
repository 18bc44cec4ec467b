package io.freshet.publisher;

import io.freshet.log.CacheNames;
import io.freshet.log.Clears;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.outbox.Claims;
import io.freshet.outbox.Claims.Claim;
import io.freshet.outbox.Claims.Waiting;
import io.freshet.outbox.ProvisionalClears;
import io.freshet.outbox.ProvisionalClears.Seen;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A round that is ready to send. It covers the whole of one snapshot, so no transaction straddles two rounds.
 *
 * @param provisional what still waits after this round
 * @param overflowed whether caches are cleared because their rows did not fit
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Draft(Round round, byte[] record, Waiting source, ProvisionalClears provisional, boolean overflowed) {
    private static final int MAX_ROW_BYTES = 512 * 1024;

    /** Each costs a scan of the backlog. Past this, clearing everything is quicker. */
    private static final int MAX_OVERFLOWING_CACHES = 16;

    /** Returns the round for the claim, or null if the claim is lost. */
    static @Nullable Draft read(Claims claims, Claim claim, ProvisionalClears before, long now, Duration patience) {
        Set<String> overflowing = new HashSet<>();
        while (true) {
            Waiting waiting = claims.readOutbox(claim, overflowing, MAX_ROW_BYTES);
            if (waiting == null) {
                return null;
            }
            if (waiting.rows() != null) {
                ProvisionalClears provisional = before.after(waiting.rows(), new Seen(claim.version(), now));
                Set<String> forced = new HashSet<>(provisional.cachesWaitingBefore(now - patience.toNanos()));
                forced.addAll(overflowing);
                provisional = provisional.without(forced);
                Round round = round(claim, waiting.rows(), forced, provisional.complete(claim.version()));
                byte[] record = RoundFormat.encode(round);
                if (record.length <= RoundFormat.MAX_BYTES) {
                    return new Draft(round, record, waiting, provisional, !overflowing.isEmpty());
                }
            }
            if (overflowing.size() == MAX_OVERFLOWING_CACHES
                    || waiting.bytesByCache().isEmpty()) {
                long version = claim.version();
                Round round =
                        new Round(claim.logId(), version, claim.previous(), version, Clears.ofAll(version), List.of());
                return new Draft(round, RoundFormat.encode(round), waiting, ProvisionalClears.NONE, true);
            }
            overflowing.add(Collections.max(waiting.bytesByCache().entrySet(), Map.Entry.comparingByValue())
                    .getKey());
        }
    }

    /** Each round makes the change log send a mark, so marks must not make rounds. */
    boolean isHeartbeat() {
        return !overflowed
                && source.bytesByCache().keySet().stream().allMatch(CacheNames.STREAM::equals)
                && round.rows().stream().allMatch(row -> row.cache().equals(CacheNames.STREAM));
    }

    private static Round round(Claim claim, List<OutboxRow> waiting, Set<String> forcedClears, long complete) {
        List<OutboxRow> rows = ProvisionalClears.settled(waiting, forcedClears);
        List<String> cleared = rows.stream()
                .filter(row -> row.keys() == null)
                .map(OutboxRow::cache)
                .toList();
        Clears clears = claim.clears().with(cleared, claim.version());
        return new Round(claim.logId(), claim.version(), claim.previous(), complete, clears, rows);
    }
}
