package io.freshet.simulation;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** States that a run is meant to reach. A simulation that never does proves nothing about them. */
enum Rare {
    PROCESS_PAUSED_IN_A_STEP,
    THREAD_PAUSED_IN_A_STEP,
    STATEMENT_RAN_AFTER_ITS_FAILURE,
    COMMIT_IN_DOUBT,
    NODE_KILLED_IN_A_WRITE,
    SAVEPOINT_ROLLED_BACK,
    KEYS_NAMED_AFTER_THE_COMMIT,
    PUT_AFTER_A_MISS,
    TAKEOVER,
    ROUND_SENT_ON_A_LOST_CLAIM,
    RECORD_ARRIVED_AFTER_ITS_FAILURE,
    OVERFLOW,
    GAP("gaps"),
    NODE_DEGRADED,
    NODE_RIDING,
    ROWS_FORESEEN,
    LAST_ROUNDS_TAKEN_FROM_THE_DATABASE,
    COMMIT_LOST_IN_A_RESTORE,
    NEW_LOG,
    LOG_RETIRED,
    LOG_OUTLIVED_A_RESTART,
    LIVE_NODE_LOST_ITS_MEMBERSHIP,
    STRONG_WRITE_ACKNOWLEDGED("writes.wait acknowledged"),
    STRONG_WRITE_WAITED_OUT_THE_BOUND("writes.wait bound"),
    STRONG_WRITE_UNCONFIRMED("writes.wait unconfirmed"),
    HINT_CAME_FIRST("hints"),
    READ_FROM_REDIS,
    RECEIPT_FOUND,
    LOCK_HELD_BY_ANOTHER_NODE,
    FILL_REFUSED_BY_A_MARK,
    MARK_FOUND_BEHIND,
    MARK_STARTED_AGAIN,
    COPY_REFUSED("copies.refused"),
    LOAD_REFUSED_AT_THE_CAP("loads.refused"),
    LOAD_TIMED_OUT("loads.timeouts"),
    REFRESHED_AHEAD("refreshes"),
    AUDIT_OVERTAKEN("audits overtaken"),
    STALE_ANSWER("reads.stale"),
    ABSENT_BY_THE_FILTER("filter.absent");

    private static final Map<String, Rare> BY_METER = Arrays.stream(values())
            .filter(state -> state.meter != null)
            .collect(Collectors.toMap(state -> "freshet." + state.meter, state -> state));

    /** For one that only the node itself can see: its meter, and that one's outcome. */
    private final String meter;

    Rare() {
        this(null);
    }

    Rare(String meter) {
        this.meter = meter;
    }

    static void countMeters(MeterRegistry registry, Run run) {
        registry.forEachMeter(meter -> {
            String outcome = meter.getId().getTag("outcome");
            Rare state = BY_METER.get(
                    outcome == null ? meter.getId().getName() : meter.getId().getName() + ' ' + outcome);
            if (state != null && meter.measure().iterator().next().getValue() > 0) {
                run.reached.add(state);
            }
        });
    }
}
