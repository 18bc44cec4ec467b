package io.freshet.service.node.http;

import io.freshet.OverloadedException;
import io.freshet.UnconfirmedWriteException;
import io.freshet.service.node.problem.Problem;
import io.freshet.service.node.table.Database;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.TransactionSystemException;

/** Finds what to tell the client about an exception. */
final class Failures {

    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private final Database database;

    Failures(Database database) {
        this.database = database;
    }

    Problem explain(RuntimeException failure) {
        Problem problem = explainCauses(failure);
        if (problem == null) {
            LOG.error("A request failed", failure);
            return new Problem(HttpStatus.INTERNAL_SERVER_ERROR, ProblemDetails.SEE_LOG);
        }
        if (problem.status().is5xxServerError()) {
            LOG.debug("A request could not be served", failure);
        }
        return problem;
    }

    private @Nullable Problem explainCauses(Throwable failure) {
        // On a lost connection the rollback fails too, and its error hides the first.
        Throwable first =
                failure instanceof TransactionSystemException rollback ? rollback.getOriginalException() : failure;
        for (Throwable cause = first; cause != null; cause = cause.getCause()) {
            Problem problem = explainOne(cause);
            if (problem != null) {
                return problem;
            }
        }
        return null;
    }

    private @Nullable Problem explainOne(Throwable failure) {
        if (failure instanceof Problem known) {
            return known;
        }
        if (failure instanceof UnconfirmedWriteException) {
            // Not 503, which invites the client to write again.
            return new Problem(HttpStatus.GATEWAY_TIMEOUT, String.valueOf(failure.getMessage()));
        }
        if (failure instanceof OverloadedException) {
            return new Problem(HttpStatus.SERVICE_UNAVAILABLE, String.valueOf(failure.getMessage()));
        }
        Problem problem = failure instanceof SQLException sql ? database.explain(sql) : null;
        // MariaDB's driver also uses this class for any state that it does not know, such as a trigger's.
        boolean noConnection = failure instanceof SQLTransientConnectionException
                && (problem == null || problem.status() != HttpStatus.UNPROCESSABLE_CONTENT);
        if (noConnection || isClosedByThePool(failure)) {
            return new Problem(
                    HttpStatus.SERVICE_UNAVAILABLE, "The database cannot be reached, or all its connections are busy");
        }
        return problem;
    }

    /** All that is left of a connection that broke during a commit: Spring then keeps only the rollback's error. */
    private static boolean isClosedByThePool(Throwable failure) {
        return failure instanceof SQLException sql
                && sql.getSQLState() == null
                && "Connection is closed".equals(sql.getMessage());
    }
}
