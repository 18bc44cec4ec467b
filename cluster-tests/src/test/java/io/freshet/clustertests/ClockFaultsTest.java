package io.freshet.clustertests;

import io.freshet.testing.Await;
import io.freshet.testing.Link;
import io.freshet.testing.WallClock;
import io.freshet.testing.services.Service;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The services' wall clocks are wrong, and disagree. Those of the servers are right. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class ClockFaultsTest extends FaultScenario {
    private static final class OwnClocks extends Topology {
        final Map<String, WallClock> clocks = new HashMap<>();

        @Override
        Map<String, String> environmentOf(String service) {
            return clocks.computeIfAbsent(service, first -> new WallClock()).environment();
        }
    }

    private static final Duration TOLERANCE = Duration.ofMinutes(1);

    private final Map<String, WallClock> clocks = ((OwnClocks) cluster.topology).clocks;

    ClockFaultsTest() {
        super(Cluster.on(OwnClocks.class, OwnClocks::new));
    }

    @FaultTest("clocks-ten-minutes-off")
    void theClocksAreTenMinutesOff() {
        swing(Duration.ofMinutes(10));
    }

    /** More than an entry lives, than the topic keeps a record, and than Kafka lets a record's time be ahead. */
    @FaultTest("clocks-two-days-off")
    void theClocksAreTwoDaysOff() {
        swing(Duration.ofDays(2));
    }

    private void swing(Duration error) {
        for (Duration offset : List.of(error, error.negated())) {
            // Both publishers, or the one whose clock is right would hide the other's trouble.
            cluster.publishers.forEach(publisher -> setClock(publisher, offset));
            setClock(first, offset);
            setClock(third, offset.negated());
            followTheLog();
            cluster.nodes.forEach(this::awaitSharing);

            // A node that measured the bound on its wall clock would now serve the old revision for minutes.
            Fault cutOff = faults.breakLink(third, Route.KAFKA, Link::cut);
            setClock(third, offset.negated().minus(error));
            writeUnheardBy(second, List.of(third));
            // Kafka's client is now pausing between attempts to connect, and measures that on the wall clock.
            setClock(third, offset.negated().minus(error).minus(error.abs()));
            cutOff.end();
            third.awaitFresh();
        }
        cluster.services().forEach(service -> setClock(service, Duration.ZERO));
    }

    private void setClock(Service service, Duration offset) {
        clocks.get(service.toString()).setOffBy(offset);
        Await.until(service + " dates its answers " + offset + " off", () -> {
            String date = service.ownHealth().headers().firstValue("Date").orElseThrow();
            Instant dated = DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from);
            return Duration.between(Instant.now().plus(offset), dated).abs().compareTo(TOLERANCE) < 0;
        });
    }
}
