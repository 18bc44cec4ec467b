package io.freshet.spring;

import io.freshet.Freshet;
import io.freshet.Freshness;
import io.freshet.Version;
import io.freshet.setup.Connections;
import io.freshet.setup.MappedTables;
import java.util.Set;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Always up, with the node's state as details: a degraded node still answers, and restarting it would not help. */
record NodeHealthIndicator(Freshet node, Connections connections, MappedTables tables) implements HealthIndicator {

    @Override
    public Health health() {
        Freshness freshness = node.freshness();
        Version applied = freshness.applied();
        Health.Builder health = Health.up()
                .withDetail("state", freshness.degraded() ? "degraded" : freshness.riding() ? "riding" : "fresh")
                .withDetail("lagMillis", freshness.lag().toMillis())
                .withDetail("applied", applied == null ? "none" : applied.toString())
                .withDetail("redis", connections.isRedisAvailable() ? "available" : "unavailable");
        Set<String> uncovered = tables.uncovered();
        return (uncovered.isEmpty() ? health : health.withDetail("uncovered", uncovered)).build();
    }
}
