package io.freshet.service.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A node's answer. */
record Reply(HttpResponse<String> response) {

    int status() {
        return response.statusCode();
    }

    String body() {
        return response.body();
    }

    JsonNode json() {
        return JsonMapper.shared().readTree(body());
    }

    /** A column of the row that was found, as text. */
    String column(String name) {
        return expect(200).json().required(name).asString();
    }

    String header(String name) {
        return response.headers().firstValue(name).orElse("");
    }

    String etag() {
        return header("ETag");
    }

    String source() {
        return header("Freshet-Source");
    }

    Reply expect(int status) {
        assertThat(status()).as("status, with body %s", body()).isEqualTo(status);
        return this;
    }

    Reply expectProblem(int status, String cause) {
        expect(status);
        assertThat(header("Content-Type")).startsWith("application/problem+json");
        assertThat(json().path("status").asInt()).isEqualTo(status);
        assertThat(json().path("title").asString()).isNotEmpty();
        assertThat(json().path("detail").asString()).contains(cause);
        return this;
    }
}
