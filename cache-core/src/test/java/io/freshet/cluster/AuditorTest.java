package io.freshet.cluster;

import static io.freshet.cluster.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Finding;
import io.freshet.FreshetCache;
import io.freshet.node.CacheSettings;
import io.freshet.node.LoadLimits;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Three nodes audit as fast as they may, while every row is written constantly and in every way. */
class AuditorTest extends OnCluster {
    private static final int ROWS = 12;
    private static final long FORGOTTEN = ROWS + 1;
    private static final long INEXACT = ROWS + 2;
    private static final long UNSTEADY = ROWS + 3;

    private final AtomicInteger writes = new AtomicInteger();
    private Trio trio;

    @Test
    void onlyTheUndeclaredWriteIsFound() throws Exception {
        auditUnderWrites(200, 30);
    }

    @Test
    @Tag("long")
    @Timeout(600)
    void alsoInManyMoreAudits() throws Exception {
        auditUnderWrites(2000, 500);
    }

    private void auditUnderWrites(int leastAudits, int leastDifferences) throws Exception {
        cluster.cache = CacheSettings.builder().audit(true).build();
        cluster.loads = new LoadLimits(64, Duration.ofSeconds(10), 0, Duration.ofSeconds(2), Duration.ofMillis(1));
        trio = new Trio(cluster);

        try (AutoCloseable readers = trio.keepDoing(1, AuditorTest::read);
                AutoCloseable writers = trio.keepDoing(1, this::write)) {
            eventually()
                    .atMost(Duration.ofMinutes(8))
                    .until(() -> findings().findAny().isPresent()
                            || (audits("same") >= leastAudits && audits("overtaken") >= leastDifferences));
            assertThat(findings()).isEmpty();
        }

        // From here on a copy lasts long enough to be judged.
        try (AutoCloseable readers = trio.keepDoing(1, AuditorTest::read)) {
            eventually().until(() -> {
                changeWhatWasReloaded();
                return findings().findAny().isPresent() && audits("put") > 0 && audits("unsteady") > 0;
            });
            String row = trio.get(0).load(FORGOTTEN);
            eventually()
                    .until(() -> trio.nodes.stream()
                            .allMatch(node -> node.read(FORGOTTEN).value().equals(row)));
        }
        assertThat(findings().map(Finding::key)).containsOnly(Long.toString(FORGOTTEN));
    }

    /** On a busy machine a node may degrade and reload by itself, and then the difference must be made again. */
    private void changeWhatWasReloaded() {
        TestNode node = trio.get(0);
        if (node.read(FORGOTTEN).value().equals(node.load(FORGOTTEN))
                && findings().findAny().isEmpty()) {
            cluster.rename(FORGOTTEN, "undeclared " + writes.incrementAndGet());
        }
        if (node.read(INEXACT).value().equals("old") && audits("put") == 0) {
            node.items.put(INEXACT, "OLD");
        }
    }

    private static FreshetCache<Long, String> tagged(TestNode node) {
        return node.items.tagged((id, name) -> List.of("item:" + id));
    }

    private static void read(TestNode node) {
        tagged(node)
                .get(
                        ThreadLocalRandom.current().nextLong(1, UNSTEADY + 1),
                        id -> id == UNSTEADY ? UUID.randomUUID().toString() : node.load(id));
    }

    private void write(TestNode node) {
        int number = writes.incrementAndGet();
        long id = ThreadLocalRandom.current().nextLong(1, ROWS + 1);
        Runnable change = () -> {
            cluster.rename(id, "name " + number);
            // Outside a transaction, the row is visible before it is invalidated.
            LockSupport.parkNanos(Duration.ofMillis(number % 7 == 0 ? 60 : 5).toNanos());
        };
        if (number % 3 == 0) {
            tagged(node).update(id, () -> {
                change.run();
                return (number % 2 == 0 ? "name " : "not quite name ") + number;
            });
            return;
        }
        change.run();
        if (number % 50 == 1) {
            node.items.clear();
        } else if (number % 3 == 1) {
            node.node.invalidateTags(List.of("item:" + id));
        } else {
            node.items.invalidate(id);
        }
    }

    private Stream<Finding> findings() {
        return trio.nodes.stream().flatMap(node -> node.node.findings().stream());
    }

    private double audits(String outcome) {
        return trio.nodes.stream()
                .mapToDouble(node -> node.meters
                        .get("freshet.audits")
                        .tag("outcome", outcome)
                        .counter()
                        .count())
                .sum();
    }
}
