package io.freshet.benchmarks.contenders;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.core.Hazelcast;
import io.freshet.testing.JavaProcess;
import io.freshet.testing.Ports;
import java.time.Duration;
import java.util.List;

/** Hazelcast's server, alone in its own JVM on loopback. It looks for no other member and reports to nobody. */
public final class HazelcastMember implements AutoCloseable {
    /** The property that tells clients where it is. */
    public static final String ADDRESS = "benchmarks.hazelcast";

    private static final String HOST = "127.0.0.1";
    private static final String READY = "Hazelcast is ready";

    private final int port = Ports.free();
    private final JavaProcess process = JavaProcess.main(
            "hazelcast", HazelcastMember.class, List.of("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch"), List.of("" + port));

    /** Returns once it takes clients. */
    public HazelcastMember() {
        process.awaitOutput(READY, Duration.ofMinutes(2));
    }

    public String address() {
        return HOST + ':' + port;
    }

    public static void main(String[] arguments) {
        Config config = new Config()
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.map.invalidation.batch.enabled", "false")
                .setProperty("hazelcast.logging.type", "none");
        config.getNetworkConfig().setPort(Integer.parseInt(arguments[0])).setPortAutoIncrement(false);
        config.getNetworkConfig().getInterfaces().setEnabled(true).addInterface(HOST);
        JoinConfig join = config.getNetworkConfig().getJoin();
        join.getAutoDetectionConfig().setEnabled(false);
        join.getMulticastConfig().setEnabled(false);
        config.getMapConfig("default").setBackupCount(0).setTimeToLiveSeconds((int) ProductCache.TTL.toSeconds());
        Hazelcast.newHazelcastInstance(config);
        System.out.println(READY);
    }

    @Override
    public void close() {
        process.close();
    }
}
