package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.JavaProcess;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The publisher's jar as a command, beside a running cluster. Its output here is both streams together. */
class CommandsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Cluster cluster = Cluster.shared();

    @Test
    void theDoctorPrintsItsLinesAndNothingElse() {
        String output =
                run(0, "doctor", "--timeout=60s", "--logging.level.root=debug", "--spring.main.banner-mode=console");
        assertThat(output.lines()).allMatch(line -> line.matches("(ok  |skip)  .*"));
        assertThat(output).contains("ok    round trip");
    }

    @Test
    void invalidateEndsWhatPlainSqlLeftStale() {
        Row row = cluster.database.insert(Row.PLAIN);
        cluster.nodes.forEach(node -> Await.until(
                node + " has " + row + " in L1",
                () -> node.read(row.cache(), row.key()).source().equals("l1")));
        cluster.database.execute("UPDATE item SET revision = 77 WHERE id = " + row.id());
        cluster.awaitApplied(new Version(
                cluster.database.claimed().logId(), cluster.database.claimed().number() + 1));
        assertThat(cluster.nodes)
                .noneMatch(node ->
                        node.read(row.cache(), row.key()).member("revision").equals("77"));

        cluster.awaitApplied(
                Version.parse(run(0, "invalidate", row.cache(), row.key()).strip()));

        assertThat(cluster.nodes)
                .allMatch(node ->
                        node.read(row.cache(), row.key()).member("revision").equals("77"));
    }

    @Test
    void aMistypedCommandStartsNoService() {
        assertThat(run(2, "docter")).contains("docter", "doctor");
    }

    private String run(int exitCode, String... arguments) {
        try (JavaProcess command = cluster.deployment.launchCommand(arguments)) {
            assertThat(command.awaitExit(PATIENCE)).as(command::output).isEqualTo(exitCode);
            return command.output();
        }
    }
}
