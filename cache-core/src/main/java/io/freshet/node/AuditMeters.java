package io.freshet.node;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** What the audits of one cache count. Thread-safe. */
final class AuditMeters {

    private final Map<AuditOutcome, Counter> audits = new EnumMap<>(AuditOutcome.class);
    private final Counter findings;

    AuditMeters(MeterRegistry registry, String cache) {
        for (AuditOutcome outcome : AuditOutcome.values()) {
            audits.put(
                    outcome,
                    Counter.builder("freshet.audits")
                            .description("Copies compared with a reload, by how that ended")
                            .tag("cache", cache)
                            .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
                            .register(registry));
        }
        findings = Counter.builder("freshet.audit.findings")
                .description("Entries found outdated although nothing had invalidated them")
                .tag("cache", cache)
                .register(registry);
    }

    void count(AuditOutcome outcome) {
        requireNonNull(audits.get(outcome)).increment();
        if (outcome == AuditOutcome.OUTDATED) {
            findings.increment();
        }
    }
}
