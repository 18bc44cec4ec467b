package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Finding;
import io.freshet.Freshet;
import io.freshet.spring.annotation.CacheableEach;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** A forgotten {@code @CacheEvict}, behind each kind of cached method. */
class AuditTest extends TwoNodes {

    /** It has no equals, and its set is in another order on each node. */
    static final class Card {
        final Set<String> labels;

        Card(List<String> labels) {
            this.labels = new LinkedHashSet<>(labels);
        }
    }

    static class Service extends Counted {
        @Autowired
        JdbcClient jdbc;

        private String name(long id) {
            return jdbc.sql("SELECT name FROM item WHERE id = ?")
                    .param(id)
                    .query(String.class)
                    .optional()
                    .orElse(null);
        }

        @Cacheable("audited-plain")
        @Transactional(readOnly = true)
        public String plain(long id) {
            return name(id);
        }

        @Cacheable(cacheNames = "audited-sync", sync = true)
        public String sync(long id) {
            return name(id);
        }

        @Cacheable("audited-future")
        public CompletableFuture<String> future(long id) {
            return supplyAsync(() -> name(id));
        }

        @Cacheable("audited-mono")
        public Mono<String> mono(long id) {
            return Mono.fromSupplier(() -> name(id));
        }

        @Cacheable({"audited-first", "audited-second"})
        public String twice(long id) {
            return name(id);
        }

        @CacheableEach(cache = "audited-each")
        public Map<Long, String> each(List<Long> ids) {
            return ids.stream().collect(toMap(id -> id, this::name));
        }

        @Cacheable("audited-tenant")
        public String forTenant(long id) {
            return name(Long.parseLong(Tenants.CARRIED.get()));
        }

        @Cacheable("audited-evicted")
        public String evicted(long id) {
            return name(id);
        }

        @Cacheable(cacheNames = "audited-card", key = "#id")
        public Card card(long id, List<String> labels) {
            return run(new Card(labels));
        }

        @Cacheable(cacheNames = "audited-fallback", key = "#id", unless = "#result == 'unavailable'")
        public String withFallback(long id, String answer) {
            return answer;
        }

        @Transactional
        @CacheEvict(cacheNames = "audited-evicted", key = "#id")
        public void rename(long id, String name) {
            jdbc.sql("UPDATE item SET name = ? WHERE id = ?").params(name, id).update();
        }
    }

    private static final Map<String, BiFunction<Service, Long, String>> READS = Map.of(
            "audited-plain", Service::plain,
            "audited-sync", Service::sync,
            "audited-future", (service, id) -> service.future(id).join(),
            "audited-mono", (service, id) -> service.mono(id).block(),
            "audited-tenant", AuditTest::asTenant,
            "audited-first", Service::twice,
            "audited-each", (service, id) -> service.each(List.of(id)).get(id));

    @Test
    void isNamedAndRepairedOnBothNodes() {
        Map<String, Object> settings = new HashMap<>(settings());
        settings.put("freshet.max-staleness", "1s");
        settings.put("freshet.defaults.audit", true);
        settings.put("freshet.loads.audit-interval", "5ms");
        try (App auditing = new App(settings, Tenants.class)) {
            Service service = auditing.create(Service.class);
            // Its own caches are not audited, so only the repair can reach it.
            Service other = b.create(Service.class);
            Map<String, Long> ids = READS.keySet().stream().collect(toMap(cache -> cache, cache -> newId()));
            ids.values()
                    .forEach(id -> a.jdbc.sql("INSERT INTO item VALUES (?, 'old')")
                            .param(id)
                            .update());
            auditing.catchUp();
            long declared = ids.get("audited-plain");
            service.card(declared, List.of("a", "b"));
            service.withFallback(declared, "available");
            READS.forEach((cache, read) ->
                    assertThat(read.apply(other, ids.get(cache))).isEqualTo("old"));

            until("each cache has a finding", () -> {
                service.evicted(declared);
                service.card(declared, List.of("b", "a"));
                service.withFallback(declared, "unavailable");
                READS.forEach((cache, read) -> {
                    long id = ids.get(cache);
                    // Again if a busy machine has made the node degrade, and reload by itself.
                    if (read.apply(service, id).equals(row(id))
                            && !found(auditing).containsKey(cache)) {
                        service.rename(id, "name " + newId());
                    }
                });
                return found(auditing).keySet().containsAll(READS.keySet()) && service.runs() > 2;
            });

            READS.forEach((cache, read) -> until(
                    cache + " is repaired",
                    () -> Stream.of(service, other)
                            .allMatch(node -> read.apply(node, ids.get(cache)).equals(row(ids.get(cache))))));
            assertThat(found(auditing)).isEqualTo(ids);
        }
    }

    private static String asTenant(Service service, long id) {
        Tenants.CARRIED.set(Long.toString(id));
        try {
            return service.forTenant(id);
        } finally {
            Tenants.CARRIED.remove();
        }
    }

    private static String row(long id) {
        return a.jdbc.sql("SELECT name FROM item WHERE id = ?")
                .param(id)
                .query(String.class)
                .single();
    }

    private static Map<String, Long> found(App app) {
        return app.context.getBean(Freshet.class).findings().stream()
                .collect(toMap(Finding::cache, finding -> Long.valueOf(finding.key()), (later, earlier) -> later));
    }
}
