package io.freshet.service.node.http;

import io.freshet.service.node.problem.Problem;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** Writes errors as RFC 9457 has them. */
final class ProblemDetails {

    static final String SEE_LOG = "The node failed. Its log has the cause";

    private static final int MAX_DETAIL = 1000;
    private static final String RETRY_SECONDS = "1";

    /** ASCII reads the same in whatever encoding Tomcat has settled on by the time of an error. */
    private static final JsonMapper ASCII =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private ProblemDetails() {}

    static void send(HttpServletResponse response, Problem problem) throws IOException {
        response.setStatus(problem.status().value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        if (problem.status() == HttpStatus.SERVICE_UNAVAILABLE) {
            response.setHeader(HttpHeaders.RETRY_AFTER, RETRY_SECONDS);
        }
        response.getOutputStream().print(toJson(problem));
    }

    static String toJson(Problem problem) {
        return ASCII.writeValueAsString(ASCII.createObjectNode()
                .put("type", "about:blank")
                .put("title", problem.status().getReasonPhrase())
                .put("status", problem.status().value())
                .put("detail", Problem.shorten(problem.detail(), MAX_DETAIL)));
    }
}
