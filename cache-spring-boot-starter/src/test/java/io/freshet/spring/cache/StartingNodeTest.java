package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.freshet.OverloadedException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.event.EventListener;

/** Settings that need a node of their own. */
@ExtendWith(OutputCaptureExtension.class)
class StartingNodeTest extends TwoNodes {
    record Bestseller(long id) {}

    static class Service extends Counted {
        @Cacheable("warmed")
        public Bestseller find(long id) {
            return run(new Bestseller(id));
        }
    }

    static class Readiness {
        volatile long copiesWhenReady = -1;

        @Autowired
        private FreshetCacheManager caches;

        @EventListener
        void changed(AvailabilityChangeEvent<ReadinessState> event) {
            copiesWhenReady = caches.getCache("warmed").statistics().size();
        }
    }

    private static App start(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(settings());
        settings.put("freshet.caches.warmed.warm-up-keys", 10);
        settings.putAll(more);
        return new App(settings, Service.class, Readiness.class);
    }

    @Test
    void aNodeHasTheHotValuesWhenItIsReadyAndLoadsOthersAtItsRate(CapturedOutput log) {
        long hot;
        try (App leaving = start(Map.of())) {
            leaving.catchUp();
            Service service = leaving.context.getBean(Service.class);
            hot = sharedId(service, b.create(Service.class), Service::find);
            service.find(hot);
            assertThat(log).doesNotContain("Warmed");
        }

        try (App starting = start(Map.of("freshet.loads.max-per-second", 1, "freshet.loads.max-wait", "100ms"))) {
            Service service = starting.context.getBean(Service.class);

            assertThat(starting.context.getBean(Readiness.class).copiesWhenReady)
                    .isPositive();
            assertThat(log).containsOnlyOnce("Warmed the caches");
            assertThat(service.find(hot)).isEqualTo(new Bestseller(hot));
            assertThat(service.runs()).isZero();
            until(
                    "a load is refused",
                    () -> catchThrowable(() -> service.find(newId())) instanceof OverloadedException);
        }
    }
}
