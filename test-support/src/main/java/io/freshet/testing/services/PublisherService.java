package io.freshet.testing.services;

import java.nio.file.Path;
import java.util.Map;

/** A running {@code invalidation-publisher}. Thread-safe. */
public final class PublisherService extends Service {
    PublisherService(String name, Path configuration, Map<String, String> overrides, Map<String, String> environment) {
        super(name, "invalidation-publisher", configuration, overrides, environment);
    }

    public boolean isActive() {
        return health().member("state").equals("active");
    }
}
