package io.freshet.testing;

import java.util.List;

/** A primary, its replica, and one Sentinel that knows them as {@link #NAME}. */
public record RedisSentinel(SecureRedis primary, SecureRedis replica, SecureRedis sentinel) implements FailoverRedis {
    public static final String NAME = "main";

    public static RedisSentinel start(Certificate certificate) {
        SecureRedis primary = SecureRedis.start(certificate);
        String primaryAt = Ports.HOST + " " + primary.port();
        SecureRedis replica = SecureRedis.start(certificate, "replicaof " + primaryAt);
        Await.until("the replica has the data", replica::isReplicating);
        SecureRedis sentinel = SecureRedis.startSentinel(
                certificate,
                "sentinel monitor " + NAME + " " + primaryAt + " 1",
                "sentinel auth-user " + NAME + " " + SecureRedis.ADMIN,
                "sentinel auth-pass " + NAME + " " + SecureRedis.ADMIN_PASSWORD,
                "sentinel failover-timeout " + NAME + " 10000");
        Await.until(
                "the Sentinel knows the replica",
                () -> sentinel.run("SENTINEL", "REPLICAS", NAME).contains("master-link-status\nok"));
        return new RedisSentinel(primary, replica, sentinel);
    }

    @Override
    public List<SecureRedis> servers() {
        return List.of(primary, replica);
    }

    @Override
    public void detectFailuresQuickly() {
        sentinel.order("SENTINEL", "SET", NAME, "down-after-milliseconds", 2000);
    }

    @Override
    public void close() {
        sentinel.close();
        servers().forEach(SecureRedis::close);
    }
}
