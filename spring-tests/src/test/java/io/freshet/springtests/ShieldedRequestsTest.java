package io.freshet.springtests;

import static io.freshet.springtests.Scripts.inRequest;
import static io.freshet.testing.Await.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.hibernate.LazyInitializationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Refreshes, timeouts and stale answers in JPA web applications. A has its transaction advice outside the cache advice,
 * and read-your-writes. B has neither.
 */
class ShieldedRequestsTest extends TwoNodes {
    static class Shielded {
        private final Set<Long> loaded = ConcurrentHashMap.newKeySet();

        @PersistenceContext
        private EntityManager entities;

        @Autowired
        private Usage usage;

        /** Tells where it ran. */
        @Cacheable("expiring")
        @Transactional(readOnly = true, propagation = Propagation.REQUIRES_NEW)
        public String refreshed(long id) {
            return entities.find(ReviewedItem.class, id).reviews.size() + " on "
                    + Thread.currentThread().getName();
        }

        @Cacheable("moved")
        @Transactional(readOnly = true, propagation = Propagation.REQUIRES_NEW)
        public int transactionsSoFar(long id) {
            return usage.transactions.get();
        }

        @Cacheable("moved")
        public int reviews(long id) {
            return entities.find(ReviewedItem.class, id).reviews.size();
        }

        @Cacheable("fallback")
        public String once(long id) {
            if (!loaded.add(id)) {
                throw new IllegalStateException("the database is down");
            }
            return "last copy";
        }

        /** It fails only once the controller's thread has left the application. */
        @Cacheable("fallback")
        public CompletableFuture<String> onceLater(long id) {
            Thread caller = Thread.currentThread();
            return CompletableFuture.supplyAsync(
                    () -> {
                        until(
                                "the dispatch has ended",
                                () -> Stream.of(caller.getStackTrace())
                                        .noneMatch(frame -> frame.getClassName().endsWith("VisitFilter")));
                        return once(id);
                    },
                    job -> new Thread(job).start());
        }
    }

    @RestController
    @RequestMapping("/once/{id}")
    static class Controller {
        @Autowired
        private Shielded shielded;

        @GetMapping("/plain")
        String plain(@PathVariable long id) {
            return shielded.once(id);
        }

        @GetMapping("/callable")
        Callable<String> callable(@PathVariable long id) {
            return () -> plain(id);
        }

        @GetMapping("/future")
        CompletableFuture<String> future(@PathVariable long id) {
            return shielded.onceLater(id);
        }

        @GetMapping("/page")
        void page(@PathVariable long id, HttpServletResponse response) throws IOException {
            PrintWriter page = response.getWriter();
            page.write(plain(id));
            page.flush();
        }
    }

    private static final String STALE = "Freshet-Stale";

    private final Client client = Client.withoutCookies();

    private App start(Map<String, Object> settings, Class<?> order) {
        settings.put("freshet.caches.expiring.ttl", "100ms");
        settings.put("freshet.caches.expiring.serve-expired", "5m");
        settings.put("freshet.caches.fallback.ttl", "100ms");
        settings.put("freshet.caches.fallback.stale-if-error", "5m");
        settings.put("freshet.caches.moved.load-timeout", "1m");
        return new App(
                App.Layer.JPA,
                WebApplicationType.SERVLET,
                settings,
                order,
                Shielded.class,
                Controller.class,
                Scripts.class);
    }

    @Override
    App start(Map<String, Object> settings) {
        return start(settings, AdviceOrderTest.CacheOutside.class);
    }

    @Override
    App startA(Map<String, Object> settings) {
        settings.put("freshet.read-your-writes", true);
        return start(settings, AdviceOrderTest.TransactionOutside.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRefreshHasTheMethodsTransactionInEitherOrder(boolean transactionOutside) {
        App app = transactionOutside ? a : b;
        Shielded shielded = app.bean(Shielded.class);

        until(
                "a refresh has loaded the lazy reviews",
                () -> inRequest(app, () -> shielded.refreshed(id)).startsWith("0 on freshet"));
    }

    @Test
    void aLoadOnAnotherThreadBeginsOneTransaction() {
        b.bean(Usage.class).reset();

        assertThat(b.bean(Shielded.class).transactionsSoFar(id)).isOne();
    }

    @Test
    void aLoadWithATimeoutStaysInTheRequestsSession() {
        Shielded shielded = b.bean(Shielded.class);

        assertThatThrownBy(() -> shielded.reviews(neighbour)).isInstanceOf(LazyInitializationException.class);
        assertThat(inRequest(b, () -> "" + shielded.reviews(neighbour))).containsOnlyDigits();
    }

    @ParameterizedTest
    @CsvSource({"plain, true", "plain, false", "callable, false", "future, false", "page, false"})
    void aStaleAnswerMarksItsResponseAndNoOther(String kind, boolean readYourWrites) {
        App app = readYourWrites ? a : b;
        String path = "/once/" + id + '/' + kind;
        assertThat(client.get(app, path).headers().firstValue(STALE)).isEmpty();

        until("a response is marked", () -> {
            HttpResponse<String> response = client.get(app, path);
            assertThat(response.body()).isEqualTo("last copy");
            return response.headers().allValues(STALE).equals(List.of("true"));
        });
        assertThat(client.get(app, "/once/" + neighbour + '/' + kind).headers().firstValue(STALE))
                .isEmpty();
    }
}
