package io.freshet.clustertests;

import io.freshet.testing.Server;
import org.junit.jupiter.api.Tag;

/** Faults that overlap. */
class MixedFaultsTest extends FaultScenario {
    private static final int ROUNDS = 8;

    @FaultTest("every-server")
    void everyServerFailsInTurnAndStaysDown() {
        faults.strike(cluster.servers.redis(), Server::kill);
        faults.strike(cluster.servers.kafka(), Server::freeze);
        faults.loseDatabase(() -> writeUnheardBy(second, cluster.nodes));
        endFaults();
        traffic.awaitReadsPastTheBound(row);
    }

    @Tag("long")
    @FaultTest("mixed")
    void faultsAreDrawnAtRandom() {
        Mixer mixer = new Mixer(cluster, faults, false);
        for (int round = 0; round < ROUNDS; round++) {
            endure(mixer);
        }
    }
}
