package io.freshet.cluster;

import org.junit.jupiter.api.AfterEach;

abstract class OnCluster {
    final Cluster cluster = new Cluster();

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }
}
