package io.freshet.checker;

import static io.freshet.checker.Availability.Failure.NO_ANSWER;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AvailabilityTest {
    private final Violations violations = new Violations();
    private final Availability availability = new Availability(violations);

    @Test
    void anOutageExcusesOnlyRequestsThatOverlapIt() {
        availability.databaseDown(100).end(200);

        assertThat(isExcused("a", 10, 99, 503)).isFalse();
        assertThat(isExcused("a", 90, 110, 503)).isTrue();
        assertThat(isExcused("a", 190, 210, 503)).isTrue();
        assertThat(isExcused("a", 201, 210, 503)).isFalse();
    }

    @Test
    void withoutTheDatabaseARequestMustFailClearly() {
        availability.databaseDown(0);

        assertThat(isExcused("a", 1, 2, 500)).isFalse();
        assertThat(isExcused("a", 1, 2, NO_ANSWER)).isFalse();
    }

    @Test
    void oneNodesTroubleExcusesNoOther() {
        availability.nodeDown("a", 0);
        availability.databaseDownFor("b", 0);

        assertThat(isExcused("a", 1, 2, NO_ANSWER)).isTrue();
        assertThat(isExcused("b", 1, 2, 503)).isTrue();
        assertThat(isExcused("b", 1, 2, NO_ANSWER)).isFalse();
        assertThat(isExcused("c", 1, 2, 503)).isFalse();
    }

    @Test
    void recoveryHasALimit() {
        availability.recovered(5, 5 + Availability.RECOVERY_LIMIT.toNanos());
        assertThat(violations.take()).isEmpty();

        availability.recovered(5, 6 + Availability.RECOVERY_LIMIT.toNanos());
        assertThat(violations.take()).extracting(Violations.Broken::promise).containsExactly(Promise.BOUNDED_RECOVERY);
    }

    @Test
    void violationsAreCountedAndTheFirstIsKept() {
        availability.failed(new Availability.Failure("a", 1, 2, 503, "first"));
        availability.failed(new Availability.Failure("a", 1, 2, 503, "second"));

        assertThat(violations.take()).containsExactly(new Violations.Broken(Promise.AVAILABILITY, 2, "a: first"));
    }

    private boolean isExcused(String node, long began, long ended, int status) {
        availability.failed(new Availability.Failure(node, began, ended, status, "failed"));
        return violations.take().isEmpty();
    }
}
