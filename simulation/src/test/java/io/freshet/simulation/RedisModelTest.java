package io.freshet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.log.Namespace;
import io.freshet.redis.Redis;
import io.freshet.redis.RedisBuckets;
import io.freshet.redis.RedisEntries;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Pace;
import io.freshet.runtime.ThreadScheduler;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.LockRequest;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import io.freshet.shared.Sweep;
import io.freshet.testing.Servers;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The simulation's Redis answers as the real scripts on a real server do. */
class RedisModelTest {
    private static final long HOUR = 3_600_000;
    private static final Pace PATIENT = (event, limit) -> Pace.BLOCKING.until(event, 60 * Dice.SECOND);
    private static final List<String> KEYS = List.of("0", "1", "2");

    @Test
    void randomCommandsLeaveTheSameEntriesMarksAndLocks() {
        Namespace namespace = new Namespace("model");
        try (Servers servers = Servers.start();
                Redis redis = new Redis(
                        List.of(RedisURI.create(servers.redis().uri())),
                        false,
                        SslOptions.create(),
                        namespace,
                        Clock.system(),
                        new ThreadScheduler())) {
            List<RedisEntries> nodes = List.of(new RedisEntries(redis, namespace), new RedisEntries(redis, namespace));
            RedisBuckets buckets = new RedisBuckets(redis, namespace);
            for (int seed = 1; seed <= 12; seed++) {
                compare(new Dice(seed), new Shelf(seed, "rows", 7, 0), nodes, buckets);
            }
        }
    }

    private static void compare(Dice dice, Shelf shelf, List<RedisEntries> nodes, RedisBuckets buckets) {
        RedisModel model = new RedisModel(() -> 0, state -> {});
        for (int step = 0; step < 60; step++) {
            RedisEntries node = dice.pick(nodes);
            String key = dice.pick(KEYS);
            long version = step / 4L + dice.below(4);
            long other = step / 4L + dice.below(4);
            Entry entry = new Entry(version, shelf.fingerprint(), HOUR, HOUR, List.of(), Content.NONE);
            switch (dice.below(6)) {
                case 0 -> {
                    node.fill(shelf, key, entry);
                    model.fill(shelf, key, entry);
                    model.unlock(node, shelf, key, 0);
                }
                case 1 -> {
                    node.keep(shelf, key, entry, other);
                    model.keep(shelf, key, entry, other);
                }
                case 2 -> {
                    long useless = dice.chance(0.1) ? HOUR : 0;
                    node.unlock(shelf, key, useless);
                    model.unlock(node, shelf, key, useless);
                }
                case 3 -> {
                    Sweep sweep = new Sweep(
                            shelf.logId(), version, version + 2, Map.of(shelf.cache(), Map.of(key, version + 1)));
                    boolean restart = dice.coin();
                    long through = IntStream.range(0, RedisModel.BUCKETS)
                            .mapToLong(bucket -> model.sweep(bucket, sweep, restart))
                            .min()
                            .orElseThrow();
                    assertThat(buckets.sweep(sweep, restart))
                            .isEqualTo(through < sweep.to() ? OptionalLong.of(through) : OptionalLong.empty());
                }
                default -> {}
            }
            LockRequest locks = dice.coin() ? null : new LockRequest(version, any -> other, dice.chance(0.2), HOUR);
            assertThat(gist(node.read(shelf, List.of(key), locks, PATIENT)
                            .join()
                            .get(key)))
                    .as("step %d of log %d", step, shelf.logId())
                    .isEqualTo(gist(model.read(node, shelf, key, locks, other)));
        }
    }

    private static String gist(Found found) {
        return (found.entry() == null ? "none" : found.entry().asOf()) + " " + found.mark() + " " + found.lock();
    }
}
