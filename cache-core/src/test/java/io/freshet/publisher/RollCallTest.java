package io.freshet.publisher;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.outbox.Members;
import io.freshet.outbox.Roll;
import io.freshet.outbox.Roll.Member;
import io.freshet.outbox.RollCalls;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RollCallTest {
    private static final Duration BOUND = RollCall.CALL_INTERVAL.multipliedBy(3);
    private static final long MEMBER = 5;

    private final Map<Long, Long> suspicions = new HashMap<>(Map.of(MEMBER, 0L));
    private long now;
    private Runnable beforeRead = () -> {};
    private final RollCall rollCall = new RollCall(new Table(), () -> now, new Random(1));

    @Test
    void aSilentMemberGoesOnceItHasBeenSuspectForItsOwnBoundAndTheGrace() {
        run(BOUND.plus(Members.GRACE));
        assertThat(suspicions).containsKey(MEMBER);

        rollCall.step();

        assertThat(suspicions).isEmpty();
    }

    @Test
    void aMemberThatAnswersStaysThoughItIsSuspectAtEveryLook() {
        for (int call = 0; call < 10; call++) {
            run(RollCall.CALL_INTERVAL);
            assertThat(suspicions.replace(MEMBER, 0L)).isNotNull().isNotZero();
        }
    }

    @Test
    void aPauseBeforeTheFirstSightingDoesNotCount() {
        beforeRead = () -> {
            now += BOUND.plus(Members.GRACE).toNanos();
            suspicions.put(MEMBER, 99L);
        };
        rollCall.step();
        beforeRead = () -> {};

        rollCall.step();

        assertThat(suspicions).containsKey(MEMBER);
    }

    private void run(Duration time) {
        for (long end = now + time.toNanos(); now < end; now += RollCall.LOOK_INTERVAL.toNanos()) {
            rollCall.step();
        }
    }

    private final class Table implements RollCalls {
        @Override
        public Roll readRoll() {
            beforeRead.run();
            Map<Long, Member> members = new HashMap<>();
            suspicions.forEach((id, suspicion) -> members.put(id, new Member(BOUND, new Version(0, 0), suspicion)));
            return new Roll(null, members);
        }

        @Override
        public void suspectAll(long suspicion) {
            suspicions.replaceAll((id, earlier) -> earlier == 0 ? suspicion : earlier);
        }

        @Override
        public void remove(long member, long suspicion) {
            suspicions.remove(member, suspicion);
        }
    }
}
