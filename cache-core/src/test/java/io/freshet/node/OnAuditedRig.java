package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Finding;
import io.freshet.FreshetCache;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A rig whose cache is audited. A reload runs at once on the reader's thread, unless a test gives it other workers. */
abstract class OnAuditedRig {
    static final Duration INTERVAL = Duration.ofSeconds(1);
    static final CacheSettings AUDITED = Rig.settings().audit(true).build();

    Rig rig;
    FreshetCache<String, String> cache;

    OnAuditedRig() {
        use(new Rig(), AUDITED);
    }

    final void use(Rig other, CacheSettings settings) {
        rig = other;
        rig.caches.put("cache", settings);
        rig.caches.put("parts", AUDITED);
        cache = rig.coldOpening();
        rig.database.put("k", "old");
    }

    String get() {
        return get("k");
    }

    String get(String key) {
        return cache.get(key, rig::load);
    }

    /** The time passes on a healthy node, and then the auditor looks. */
    void after(Duration time) {
        rig.pass(time);
        rig.catchUp();
        rig.step("auditor");
    }

    /** Leaves enough time for any audit to end, and reads after each turn. */
    void keepReading(Runnable read) {
        for (int turn = 0; turn < 12; turn++) {
            after(INTERVAL);
            read.run();
        }
    }

    /** Caches the key, changes its row without a word, and lets the first reload see that. */
    void suspect() {
        get();
        rig.database.put("k", "new");
        after(INTERVAL);
        int before = rig.loads.get();
        assertThat(get()).isEqualTo("old");
        assertThat(rig.loads).hasValue(before + 1);
    }

    /** Those that are not zero. */
    Map<String, Integer> outcomes() {
        Map<String, Integer> counts = new TreeMap<>();
        rig.meters.get("freshet.audits").counters().stream()
                .filter(counter -> counter.count() > 0)
                .forEach(counter ->
                        counts.merge(counter.getId().getTag("outcome"), (int) counter.count(), Integer::sum));
        return counts;
    }

    List<String> found() {
        List<Finding> findings = rig.node.findings();
        return findings.stream().map(each -> each.cache() + ' ' + each.key()).toList();
    }
}
