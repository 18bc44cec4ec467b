package io.freshet.clustertests;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.kafka.KafkaLog;
import io.freshet.log.Log;
import io.freshet.log.Namespace;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.testing.Await;
import io.freshet.testing.services.NodeService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What reads cost the database and the log. */
class ReadsTest extends Scenario {
    private static final int ROWS = 10;
    private static final String LOADS = "freshet_loads_seconds_count";

    @Test
    void aLateNodeIsServedFromTheWarmRedis() {
        Fault killed = kill(third);
        // A mark vouches only for entries that came after it began.
        Version start = database.claimed();
        Await.until("every bucket has a mark", () -> cluster.redisContents.isSweptThrough(start));
        cluster.nodes.stream().limit(2).forEach(this::awaitSharing);
        List<Row> olderThanTheReplay = warmRows();
        outrunTheReplay();
        List<Row> recent = warmRows();

        killed.end();
        third.awaitFresh();
        awaitSharing(third);
        double loads = third.meter(LOADS);
        assertThat(olderThanTheReplay)
                .extracting(old -> traffic.read(third, old).source())
                .containsOnly("l2");
        assertThat(recent)
                .extracting(young -> traffic.read(third, young).source())
                .containsOnly("l2");
        assertThat(third.meter(LOADS)).isEqualTo(loads);
    }

    private List<Row> warmRows() {
        return Stream.generate(() -> cacheInRedis(database.insert(Row.PLAIN)))
                .limit(ROWS)
                .toList();
    }

    @Test
    void readsAlonePutNothingButHeartbeatsOnTheTopic() {
        traffic.stopWriting();
        Version quiet = traffic.write(second, row);
        cluster.awaitApplied(quiet);
        try (KafkaLog log = new KafkaLog(cluster.kafkaConnection(), new Namespace(Cluster.NAMESPACE), false);
                Log.Reader topic = log.read(0)) {
            for (NodeService node : cluster.nodes) {
                cacheEverywhere(database.insert(Row.PLAIN));
                awaitSharing(node);
                assertThat(node.read(Row.PLAIN, "0").status()).isEqualTo(404);
                traffic.read(node, row, quiet);
            }
            traffic.awaitReadsPastTheBound(row);

            assertThat(roundsUpTo(database.claimed(), topic)).isNotEmpty().allSatisfy(round -> {
                assertThat(round.rows()).isEmpty();
                // The captured table's cache was cleared when its triggers were installed.
                assertThat(round.clears().byCache().values()).allMatch(clear -> clear < quiet.number());
                assertThat(round.clears().floor()).isZero();
            });
            assertThat(roundsUpTo(traffic.write(second, row), topic))
                    .as("a write does show, read the same way")
                    .anyMatch(round -> round.keys().equals(Map.of(row.cache(), Set.of(row.key()))));
        }
    }

    private static List<Round> roundsUpTo(Version last, Log.Reader topic) {
        List<Round> rounds = new ArrayList<>();
        Await.until("the topic holds " + last, () -> {
            for (byte[] record : topic.poll(Duration.ofMillis(100))) {
                rounds.add(requireNonNull(RoundFormat.decode(record, last.logId()), "a record that is no round"));
            }
            return rounds.stream().anyMatch(round -> round.version() >= last.number());
        });
        return rounds;
    }
}
