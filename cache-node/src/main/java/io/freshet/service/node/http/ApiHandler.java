package io.freshet.service.node.http;

import io.freshet.Read;
import io.freshet.Source;
import io.freshet.Version;
import io.freshet.Write;
import io.freshet.service.node.cache.Caches;
import io.freshet.service.node.cache.RowWriter;
import io.freshet.service.node.cache.TableCache;
import io.freshet.service.node.problem.Problem;
import io.freshet.service.node.table.Database;
import io.freshet.service.node.table.Document;
import io.freshet.service.node.table.RowChange;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.filter.ServerHttpObservationFilter;

/** Answers the API. It stands beside Spring MVC, so that a hit costs little more than copying ready bytes. */
public final class ApiHandler implements HttpRequestHandler {

    /** The start of every path of the API. */
    public static final String ROOT = "/v1";

    private static final int MAX_BATCH = 1000;
    private static final int MAX_BATCH_MIB = 32;
    private static final String SOURCE = "Freshet-Source";
    private static final String STALE = "Freshet-Stale";
    private static final String VERSION = "Freshet-Version";
    private static final String MIN_VERSION = "Freshet-Min-Version";

    private final Caches caches;
    private final RowWriter writer;
    private final Failures failures;

    public ApiHandler(Caches caches, RowWriter writer, Database database) {
        this.caches = caches;
        this.writer = writer;
        this.failures = new Failures(database);
    }

    @Override
    public void handleRequest(HttpServletRequest request, HttpServletResponse response) throws IOException {
        // An HTTP cache on the way knows nothing of invalidations.
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
        try {
            dispatch(Route.parse(Urls.path(request)), request, response);
        } catch (RuntimeException e) {
            ProblemDetails.send(response, failures.explain(e));
        }
    }

    private void dispatch(Route route, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Route.Resource resource = route.resource();
        ServerHttpObservationFilter.findObservationContext(request)
                .ifPresent(observation -> observation.setPathPattern(resource.pattern));
        if (!resource.methods.contains(request.getMethod())) {
            String allowed = String.join(", ", resource.methods);
            response.setHeader(HttpHeaders.ALLOW, allowed);
            throw new Problem(HttpStatus.METHOD_NOT_ALLOWED, resource.pattern + " takes " + allowed);
        }
        switch (resource) {
            case ENTRY -> entry(caches.serving(route.cache()), route.key(), request, response);
            case BATCH -> batch(caches.serving(route.cache()), request, response);
            case INVALIDATIONS ->
                sendDone(
                        response,
                        Consistency.of(request),
                        writer.commit(Invalidations.parse(caches.named(route.cache()), Bodies.read(request))));
        }
    }

    private void entry(TableCache cache, String spelling, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        String key = cache.keyOf(spelling);
        Preconditions conditions = Preconditions.of(request);
        switch (request.getMethod()) {
            case "PUT" -> {
                RowChange change = RowChange.replacement(cache.key(), key, Bodies.read(request));
                sendSaved(response, Consistency.of(request), writer.save(cache, key, change, conditions));
            }
            case "PATCH" -> {
                RowChange change = RowChange.patch(cache.key(), key, Bodies.read(request));
                sendSaved(response, Consistency.of(request), writer.save(cache, key, change, conditions));
            }
            case "DELETE" -> sendDone(response, Consistency.of(request), writer.delete(cache, key, conditions));
            default -> {
                Read<Document> read = cache.read(key, minVersion(request));
                setSource(response, read.source(), read.stale());
                if (read.value() == null) {
                    throw cache.noRow(key);
                }
                sendRead(response, read.value(), conditions);
            }
        }
    }

    private static void batch(TableCache cache, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        List<String> spellings = Urls.keys(request);
        if (spellings.isEmpty() || spellings.size() > MAX_BATCH) {
            throw Problem.malformed(
                    "A batch takes 1 to " + MAX_BATCH + " keys, as in ?key=1&key=2, not " + spellings.size());
        }
        Preconditions conditions = Preconditions.of(request);
        Map<String, String> keys = new LinkedHashMap<>();
        spellings.forEach(spelling -> keys.put(spelling, cache.keyOf(spelling)));
        Map<String, Read<Document>> reads = cache.readAll(Set.copyOf(keys.values()), minVersion(request));
        Document.Builder rows = new Document.Builder();
        Source farthest = Source.L1;
        long bytes = 0;
        for (Map.Entry<String, String> key : keys.entrySet()) {
            Read<Document> read = Objects.requireNonNull(reads.get(key.getValue()));
            farthest = read.source().compareTo(farthest) > 0 ? read.source() : farthest;
            if (read.value() != null) {
                bytes += read.value().bytes().length;
                if (bytes > MAX_BATCH_MIB << 20) {
                    throw Problem.malformed(
                            "The rows of this batch exceed " + MAX_BATCH_MIB + " MiB. Ask for fewer keys at once");
                }
                rows.add(key.getKey(), read.value());
            }
        }
        setSource(response, farthest, reads.values().stream().anyMatch(Read::stale));
        sendRead(response, rows.build(), conditions);
    }

    private static @Nullable Version minVersion(HttpServletRequest request) {
        String version = Headers.joined(request, MIN_VERSION);
        try {
            return version == null ? null : Version.parse(version);
        } catch (IllegalArgumentException e) {
            throw Problem.malformed(MIN_VERSION + " must be one value of " + VERSION + ". " + e.getMessage());
        }
    }

    private static void setSource(HttpServletResponse response, Source source, boolean stale) {
        if (stale) {
            response.setHeader(STALE, "true");
        }
        response.setHeader(
                SOURCE,
                switch (source) {
                    case L1 -> "l1";
                    case L2 -> "l2";
                    case DATABASE -> "database";
                });
    }

    private static void sendRead(HttpServletResponse response, Document document, Preconditions conditions)
            throws IOException {
        if (conditions.clientHas(document)) {
            response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
            response.setHeader(HttpHeaders.ETAG, document.etag());
        } else {
            send(response, document);
        }
    }

    private static void sendSaved(HttpServletResponse response, Consistency consistency, RowWriter.Saved saved)
            throws IOException {
        consistency.await(saved.write());
        response.setStatus(saved.created() ? HttpServletResponse.SC_CREATED : HttpServletResponse.SC_OK);
        response.setHeader(VERSION, saved.write().version().toString());
        send(response, saved.row());
    }

    private static void sendDone(HttpServletResponse response, Consistency consistency, Write write) {
        consistency.await(write);
        response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        response.setHeader(VERSION, write.version().toString());
    }

    private static void send(HttpServletResponse response, Document document) throws IOException {
        response.setHeader(HttpHeaders.ETAG, document.etag());
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(document.bytes().length);
        response.getOutputStream().write(document.bytes());
    }
}
