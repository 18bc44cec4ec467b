package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.OverloadedException;
import io.freshet.spring.HotKeysEndpoint;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;

/** Each setting that shields the database, by way of an annotated method. */
class ShieldsTest extends TwoNodes {
    static class Service extends Counted {
        @Cacheable(cacheNames = "locked", key = "#id")
        public String locked(long id, Supplier<String> body) {
            return run(body.get());
        }

        @Cacheable("ahead")
        public String ahead(long id) {
            return Thread.currentThread().getName();
        }

        @Cacheable(cacheNames = "expiring", key = "#id")
        public String expiring(long id, Supplier<String> body) {
            return body.get();
        }

        @Cacheable("sliding")
        public int sliding(long id) {
            return run();
        }

        @Cacheable("brief")
        public int brief(long id) {
            return run();
        }

        @Cacheable("fallback")
        public String failingAfterOneRun(long id) {
            if (run() > 1) {
                throw new IllegalStateException("the database is down");
            }
            return "last copy";
        }

        @Cacheable(cacheNames = "impatient", key = "#id")
        public String slow(long id, Gate gate) {
            return gate.pass("late");
        }

        @Cacheable("narrow")
        public String text(int length) {
            return run("x".repeat(length));
        }

        @Cacheable("briefly-absent")
        public Optional<String> absent(long id) {
            return run(Optional.empty());
        }
    }

    private final Service service = a.create(Service.class);
    private final long id = newId();
    private final Gate gate = new Gate();

    @AfterEach
    void release() {
        gate.open();
    }

    /** A slow reply from Redis makes a node load, so this may take several ids. */
    @Test
    void twoNodesShareOneLoad() {
        Service other = b.create(Service.class);

        until("one node takes the other's result", () -> {
            long key = newId();
            Gate held = new Gate();
            CompletableFuture<String> first = elsewhere(() -> service.locked(key, () -> held.pass("from a")));
            held.awaitArrivals(1);
            CompletableFuture<String> second = waitingIn("Pace", "pause", () -> other.locked(key, () -> "from b"));
            held.open();
            return first.join().equals(second.join());
        });
    }

    @Test
    void refreshAheadReloadsOnAnotherThread() {
        String own = Thread.currentThread().getName();
        assertThat(service.ahead(id)).isEqualTo(own);

        until("another thread has loaded it", () -> !service.ahead(id).equals(own));
    }

    @Test
    void anExpiredValueIsServedWhileItIsReloaded() {
        service.expiring(id, () -> "old");
        Thread own = Thread.currentThread();
        Supplier<String> reload = () -> own.equals(Thread.currentThread()) ? "by the reader" : gate.pass("new");

        until("a refresh has begun", () -> service.expiring(id, reload).equals("old") && gate.arrivals() > 0);
        assertThat(service.expiring(id, reload)).isEqualTo("old");

        gate.open();
        until("it is refreshed", () -> service.expiring(id, reload).equals("new"));
    }

    /** A pause of the machine lets any value lapse, so this may take several ids. */
    @Test
    void aValueThatIsReadOutlivesOneWithTheSameTtl() {
        until("reads have kept a value", () -> {
            long key = newId();
            int kept = service.sliding(key);
            int lapsing = service.brief(key);
            until("the younger value has lapsed", () -> service.sliding(key) != kept || service.brief(key) != lapsing);
            return service.sliding(key) == kept;
        });
    }

    @Test
    void aFailedLoadIsAnsweredWithTheLastCopy() {
        until("a load has failed", () -> service.failingAfterOneRun(id).equals("last copy") && service.runs() > 1);
    }

    @Test
    void aLoadThatTimesOutIsStillStored() {
        assertThatThrownBy(() -> service.slow(id, gate)).isInstanceOf(OverloadedException.class);

        gate.open();

        until("it is stored", () -> a.cache("impatient").get(id) != null);
        assertThat(service.slow(id, gate)).isEqualTo("late");
        assertThat(gate.arrivals()).isOne();
    }

    @Test
    void anOversizedValueIsReturnedAndNotCached() {
        for (int i = 0; i < 2; i++) {
            assertThat(service.text(2000)).hasSize(2000);
            assertThat(service.text(20)).hasSize(20);
        }
        assertThat(service.runs()).isEqualTo(3);
    }

    @Test
    void anEmptyOptionalFromRedisKeepsItsShortLife() {
        Service other = b.create(Service.class);
        long shared = sharedId(service, other, Service::absent);
        int before = other.runs();

        until("the absence has lapsed", () -> other.absent(shared).isEmpty() && other.runs() > before);
    }

    @Test
    void hotKeysAreNoEndpointUnlessExposed() {
        assertThat(a.context.getBeanNamesForType(HotKeysEndpoint.class)).isEmpty();
    }
}
