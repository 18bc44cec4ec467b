package io.freshet.node;

import java.sql.Connection;

/** A transaction's connection. It is asked for as late as possible, since the host may fetch it lazily. */
public interface OwnConnection {
    Connection get();

    /** False if it was routed to another database. The invalidations then commit by themselves, after the transaction. */
    default boolean reachesOutbox() {
        return true;
    }
}
