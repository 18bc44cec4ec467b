package io.freshet.clustertests;

import io.freshet.testing.Certificate;
import io.freshet.testing.FailoverRedis;
import io.freshet.testing.SecureRedis;
import io.freshet.testing.Server;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** A topology whose Redis fails over. The publishers have a user of their own, so that they alone can be locked out. */
abstract class ReplicatedRedis extends Topology {
    private static final String SWEEPER = "sweeper";
    private static final String NODE = "node";
    private static final String PASSWORD = "password";
    private static final String ALL_RIGHTS = "~* &* +@all";

    final Certificate certificate = Certificate.generate();
    final FailoverRedis redis;

    private final Set<SecureRedis> down = new HashSet<>();

    ReplicatedRedis(Function<Certificate, FailoverRedis> start) {
        redis = start.apply(certificate);
        redis.servers().forEach(ReplicatedRedis::admitAll);
    }

    /** The settings that lead to the primaries. */
    abstract Map<String, String> addresses();

    /** Waits until whoever decides on a failover knows the server as a replica. */
    abstract void awaitReadyToPromote(SecureRedis replica);

    @Override
    final Map<String, String> toRedis(String service) {
        Map<String, String> settings = new HashMap<>(addresses());
        String bundle = "spring.ssl.bundle.pem.redis.";
        settings.put(bundle + "truststore.certificate", "file:" + certificate.pem());
        settings.put(bundle + "keystore.certificate", "file:" + certificate.pem());
        settings.put(bundle + "keystore.private-key", "file:" + certificate.keyPem());
        settings.put("spring.data.redis.ssl.bundle", "redis");
        settings.put("spring.data.redis.username", service.startsWith("publisher") ? SWEEPER : NODE);
        settings.put("spring.data.redis.password", PASSWORD);
        return settings;
    }

    private static void admitAll(SecureRedis server) {
        List.of(NODE, SWEEPER).forEach(user -> server.setUser(user, PASSWORD, ALL_RIGHTS));
    }

    static void lockOutTheSweeper(SecureRedis server) {
        server.setUser(SWEEPER, PASSWORD, ALL_RIGHTS + " -eval -evalsha");
    }

    /** Until the next {@link #mend}. Nobody looks into it meanwhile, since that could hang. */
    final void takeDown(SecureRedis server, Consumer<Server> how) {
        down.add(server);
        how.accept(server);
    }

    @Override
    final RedisContents redisContents() {
        SslOptions tls = SslOptions.builder()
                .trustManager(certificate.pem().toFile())
                .keystore(certificate.keyStore().toFile(), Certificate.PASSWORD.toCharArray())
                .build();
        return new RedisContents(
                ClientOptions.builder().sslOptions(tls).build(),
                () -> redis.servers().stream()
                        .filter(server -> !down.contains(server) && server.isPrimary())
                        .map(server -> RedisURI.create("rediss://%s:%s@%s".formatted(NODE, PASSWORD, server.address())))
                        .toList());
    }

    @Override
    final void mend() {
        super.mend();
        for (SecureRedis server : redis.servers()) {
            revive(server);
            admitAll(server);
            server.resumeReplicating();
        }
        down.clear();
    }

    @Override
    public final void close() {
        redis.close();
        super.close();
    }
}
