package io.freshet.service.node.http;

import io.freshet.Write;
import io.freshet.service.node.cache.DeclaredCache;
import io.freshet.service.node.problem.Problem;
import io.freshet.service.node.table.KeyParts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the body of {@code POST /invalidations}. */
final class Invalidations {

    private static final int MAX_KEYS = 10_000;

    private Invalidations() {}

    /** Checks all of it, and returns the work to do. */
    static Supplier<Write> parse(DeclaredCache cache, JsonNode body) {
        JsonNode keys = body.path("keys");
        if (body.size() == 1 && body.path("all").booleanValue(false)) {
            return cache::clear;
        }
        if (body.size() != 1 || !keys.isArray()) {
            throw Problem.unfit("The body must be either {\"keys\": [...]} or {\"all\": true}");
        }
        if (keys.isEmpty() || keys.size() > MAX_KEYS) {
            throw Problem.malformed("An invalidation takes 1 to " + MAX_KEYS + " keys, not " + keys.size());
        }
        List<String> parsed = keys.valueStream().map(key -> keyOf(cache, key)).toList();
        return () -> cache.invalidate(parsed);
    }

    private static String keyOf(DeclaredCache cache, JsonNode key) {
        if (!key.isArray()) {
            return cache.keyOf(text(key));
        }
        List<@Nullable String> parts = new ArrayList<>();
        key.forEach(part -> parts.add(part.isNull() ? null : text(part)));
        return cache.keyOf(parts);
    }

    private static String text(JsonNode scalar) {
        if (scalar.isContainer() || scalar.isNull()) {
            throw Problem.malformed("A key is a string, a number, a boolean or an array of these, not "
                    + Problem.shorten(scalar.toString()));
        }
        return scalar.isNumber() ? KeyParts.of(scalar.decimalValue()) : scalar.asString();
    }
}
