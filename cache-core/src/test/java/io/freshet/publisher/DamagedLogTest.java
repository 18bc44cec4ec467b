package io.freshet.publisher;

import static io.freshet.fuzz.Seeds.forAll;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.fuzz.Damage;
import io.freshet.log.Clears;
import io.freshet.log.Log;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.shared.Sweep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The sweeper's reading of a log with garbage in it. */
class DamagedLogTest {

    private static final long LAST = 12;

    private record Records(List<byte[]> unread) implements Log.Reader {
        @Override
        public List<byte[]> poll(Duration wait) {
            List<byte[]> all = List.copyOf(unread);
            unread.clear();
            return all;
        }

        @Override
        public void close() {}
    }

    private static byte[] invalidatingItsVersion(long version) {
        List<OutboxRow> rows = List.of(new OutboxRow(0, "cache", List.of("k" + version)));
        return RoundFormat.encode(new Round(7, version, version - 1, version, Clears.NONE, rows));
    }

    @Test
    void sweepsReachTheEndAndNoneSpansARoundWhoseKeysItLacks() {
        forAll(1000, random -> {
            List<byte[]> records = new ArrayList<>();
            for (long version = 1; version <= LAST; version++) {
                byte[] record = invalidatingItsVersion(version);
                records.add(version < LAST && random.nextInt(4) == 0 ? Damage.to(record, random) : record);
            }
            Trail trail = new Trail(new Records(records), 7);

            long reached = 0;
            for (Sweep sweep = trail.next(LAST); sweep != null; sweep = trail.next(LAST)) {
                for (long version = sweep.from() + 1; version <= sweep.to(); version++) {
                    assertThat(sweep.keys().getOrDefault("cache", Map.of())).containsEntry("k" + version, version);
                }
                reached = sweep.to();
            }

            assertThat(reached).isEqualTo(LAST);
        });
    }
}
