package io.freshet.service.node.http;

import io.freshet.service.node.problem.Problem;
import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Writes problem details, in place of an HTML page, for the errors that Tomcat and Spring raise themselves. */
final class ProblemReportValve extends ErrorReportValve {

    @Override
    protected void report(Request request, Response response, @Nullable Throwable failure) {
        HttpStatus status = HttpStatus.resolve(response.getStatus());
        if (status == null || !status.isError() || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        try {
            response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
            Writer body = response.getReporter();
            if (body != null) {
                body.write(ProblemDetails.toJson(new Problem(status, detail(status, response.getMessage(), failure))));
                response.finishResponse();
            }
        } catch (IOException | IllegalStateException e) {
            containerLog.debug("The client left before its error was written", e);
        }
    }

    private static String detail(HttpStatus status, @Nullable String message, @Nullable Throwable failure) {
        if (status == HttpStatus.INTERNAL_SERVER_ERROR) {
            return ProblemDetails.SEE_LOG;
        }
        if (failure instanceof IOException) {
            return "The body broke off, came too slowly or has a malformed chunk";
        }
        String cause = failure == null ? message : failure.getMessage();
        // Tomcat says little or nothing about a path that it cannot decode.
        if (status == HttpStatus.BAD_REQUEST && (cause == null || cause.startsWith("Invalid URI"))) {
            return "The request is malformed. It needs a Host header, and a path in percent-encoded UTF-8 without NUL."
                    + " A percent sign is %25";
        }
        return cause == null ? status.getReasonPhrase() : cause;
    }
}
