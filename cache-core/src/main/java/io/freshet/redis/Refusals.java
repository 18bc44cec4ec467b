package io.freshet.redis;

import io.freshet.MisconfigurationException;
import io.freshet.runtime.Outage;
import io.lettuce.core.RedisCommandExecutionException;
import java.security.GeneralSecurityException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Tells the failures that a person must put right from those of an outage. */
final class Refusals {

    private static final Pattern LOGIN = Pattern.compile(
            "^(NOAUTH|WRONGPASS|ERR (AUTH|Client sent AUTH|invalid password|DB index|SELECT is not allowed))");
    private static final Pattern RIGHT = Pattern.compile("^(NOPERM|ERR unknown command)");
    private static final Pattern TLS = Pattern.compile("fatal alert|not an SSL/TLS record");

    private Refusals() {}

    /** Returns a {@link MisconfigurationException} that holds no secret, or else the failure itself. */
    static RuntimeException explain(Address server, RuntimeException failure) {
        Throwable cause = Outage.rootCause(failure);
        // Redis repeats the arguments of a command that it does not know, and that may be AUTH.
        String reason = String.valueOf(cause.getMessage()).split(", with args", 2)[0];
        if (cause instanceof GeneralSecurityException
                || (cause instanceof SSLException && TLS.matcher(reason).find())) {
            return new MisconfigurationException(
                    "TLS with Redis at " + server + " fails: " + reason,
                    "Check spring.data.redis.ssl. Its bundle must trust the server's certificate, which must name "
                            + server.host() + ", and must hold a client certificate if the server asks for one.");
        }
        if (!(cause instanceof RedisCommandExecutionException)) {
            return failure;
        }
        if (LOGIN.matcher(reason).find()) {
            return new MisconfigurationException(
                    "Redis at " + server + " refuses the connection: " + reason,
                    "Check the user, password and database under spring.data.redis. "
                            + "A Sentinel has its own, under spring.data.redis.sentinel.");
        }
        if (RIGHT.matcher(reason).find()) {
            return new MisconfigurationException(
                    "Redis at " + server + " withholds a right that Freshet needs: " + reason, Rights.ADVICE);
        }
        if (reason.startsWith("CROSSSLOT")) {
            return new MisconfigurationException(
                    "Redis at " + server + " is part of a cluster.", "List it under spring.data.redis.cluster.nodes.");
        }
        if (reason.contains("cluster support disabled")) {
            return new MisconfigurationException(
                    "Redis at " + server + " is not part of a cluster.",
                    "Set spring.data.redis.host and port in place of spring.data.redis.cluster.nodes.");
        }
        return failure;
    }

    /** Whether the reply says that a slot is on its way to another shard, which is no fault of the server's. */
    static boolean isMigration(Throwable failure) {
        return isReply(failure, "ASK ") || isReply(failure, "TRYAGAIN");
    }

    /** Whether the reply only says that one slot's keys are elsewhere, or nowhere. */
    static boolean isRedirection(Throwable failure) {
        return isMigration(failure) || isReply(failure, "MOVED ") || isReply(failure, "CLUSTERDOWN Hash slot");
    }

    static boolean lacksRight(Throwable failure) {
        return isReply(failure, "NOPERM") || isReply(failure, "ERR unknown command");
    }

    static boolean isFull(Throwable failure) {
        return isReply(failure, "OOM ");
    }

    private static boolean isReply(Throwable failure, String start) {
        return Outage.rootCause(failure) instanceof RedisCommandExecutionException reply
                && String.valueOf(reply.getMessage()).startsWith(start);
    }
}
