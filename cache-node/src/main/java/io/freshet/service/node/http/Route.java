package io.freshet.service.node.http;

import io.freshet.service.node.problem.Problem;
import java.util.List;

/**
 * What a path names.
 *
 * @param key as the client spelt it; empty for a resource that has none
 */
record Route(Resource resource, String cache, String key) {

    private static final String CACHES = ApiHandler.ROOT + "/caches/";

    enum Resource {
        ENTRY("entries/{key}", "GET", "HEAD", "PUT", "PATCH", "DELETE"),
        BATCH("entries", "GET", "HEAD"),
        INVALIDATIONS("invalidations", "POST");

        final String pattern;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        final List<String> methods;

        Resource(String path, String... methods) {
            this.pattern = CACHES + "{cache}/" + path;
            this.methods = List.of(methods);
        }
    }

    static Route parse(String path) {
        String[] segments =
                path.startsWith(CACHES) ? path.substring(CACHES.length()).split("/", -1) : new String[0];
        if (segments.length >= 2) {
            String cache = Urls.decodeSegment(segments[0]);
            boolean entries = segments[1].equals("entries");
            if (entries && segments.length == 3) {
                return new Route(Resource.ENTRY, cache, Urls.decodeSegment(segments[2]));
            }
            if (segments.length == 2 && (entries || segments[1].equals("invalidations"))) {
                return new Route(entries ? Resource.BATCH : Resource.INVALIDATIONS, cache, "");
            }
        }
        throw Problem.notFound("Unknown path. The API has " + Resource.ENTRY.pattern + ", " + Resource.BATCH.pattern
                + " and " + Resource.INVALIDATIONS.pattern + ". A slash in a key is %2F");
    }
}
