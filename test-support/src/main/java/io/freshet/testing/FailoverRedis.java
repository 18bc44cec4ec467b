package io.freshet.testing;

import java.util.List;

/** Several {@link SecureRedis} servers, of which one primary has a replica that can take its place. */
public interface FailoverRedis extends AutoCloseable {
    /** The servers that hold data, in any role. */
    List<SecureRedis> servers();

    /** The primary that has the replica, as they were at the start. */
    SecureRedis primary();

    SecureRedis replica();

    /** Until this is called a silent server is waited for, so that a busy machine causes no failover. */
    void detectFailuresQuickly();

    default List<SecureRedis> primaries() {
        return servers().stream().filter(SecureRedis::isPrimary).toList();
    }

    @Override
    void close();
}
