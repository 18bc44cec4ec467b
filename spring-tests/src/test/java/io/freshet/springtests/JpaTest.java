package io.freshet.springtests;

import static io.freshet.springtests.Scripts.inAsyncRequest;
import static io.freshet.springtests.Scripts.inRequest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.transaction.support.TransactionTemplate;

/** Hibernate and Spring Data in a servlet application, with open-in-view on as Boot has it. */
class JpaTest extends RacesContract {

    @Override
    App start(Map<String, Object> settings) {
        return new App(
                App.Layer.JPA, WebApplicationType.SERVLET, settings, App.Caching.class, Catalogue.class, Scripts.class);
    }

    private static ProductRepository products(App on) {
        return on.bean(ProductRepository.class);
    }

    private static Catalogue catalogue(App on) {
        return on.bean(Catalogue.class);
    }

    private Product managed(App on) {
        return on.bean(EntityManager.class).find(Product.class, id);
    }

    private Product renamedCopy(App on, String name) {
        Product product = products(on).findById(id).orElseThrow();
        product.name = name;
        return product;
    }

    private static String get(App on, long id) {
        return inRequest(
                on, () -> products(on).findById(id).map(Product::toString).orElse("none"));
    }

    private void assertProductEverywhere(long id, String expected) {
        assertThat(get(a, id)).isEqualTo(expected);
        catchUp();
        assertThat(List.of(get(a, id), get(b, id))).containsOnly(expected);
    }

    private void assertNoConnectionTaken(App on, Runnable requests) {
        on.bean(Usage.class).reset();
        requests.run();
        assertThat(on.bean(Usage.class).connections).hasValue(0);
        assertThat(on.bean(Usage.class).transactions).hasValue(0);
    }

    @Test
    void aSecondRequestIsAHitAndTakesNoConnection() {
        get(b, id);

        assertNoConnectionTaken(b, () -> assertThat(get(b, id)).isEqualTo("old v0"));
    }

    @Test
    void whatAnAsynchronousControllerLoadsIsCachedToo() {
        inAsyncRequest(b, () -> products(b).findById(id));

        assertNoConnectionTaken(b, () -> assertThat(get(b, id)).isEqualTo("old v0"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatTheRequestsSessionRepeatsAfterAWriteIsNotStored(boolean inTransaction) {
        String answer = inRequest(b, () -> {
            managed(b);
            Writing.EVICT.start(a, id, () -> commitRename(a)).join();
            b.catchUp();
            return (inTransaction ? b.items.find(id) : b.items.findInSync(id)).name();
        });

        assertThat(answer).isEqualTo("old");
        assertEverywhere("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLoadOfAnEntityThatWasChangedButNotSavedIsNotStored(boolean readInReadOnlyTransaction) {
        assertThat(inRequest(a, () -> {
                    Product product = readInReadOnlyTransaction
                            ? products(a).findAllById(List.of(id)).get(0)
                            : managed(a);
                    product.name = "unsaved";
                    return products(a).findById(id).orElseThrow();
                }))
                .isEqualTo("unsaved v0");

        assertProductEverywhere(id, "old v0");
    }

    @Test
    void inAReadOnlyTransactionAChangedEntityIsNeverStoredAndAnUnchangedOneIsFromItsSecondRun() {
        TransactionTemplate report = a.transaction();
        report.setReadOnly(true);
        report.setName("report");

        for (int run = 0; run < 2; run++) {
            report.executeWithoutResult(status -> {
                managed(a).name = "unsaved";
                assertThat(products(a).findById(id)).get().hasToString("unsaved v0");
            });
            assertThat(a.cached("products", id)).isEmpty();
        }

        report.executeWithoutResult(status -> {
            managed(a);
            products(a).findById(id);
        });
        assertThat(a.cached("products", id)).get().hasToString("old v0");
    }

    @Test
    void aReadOnlyTransactionThatLoadsOnlyThroughTheCacheStoresEachLoad() {
        TransactionTemplate page = a.transaction();
        page.setReadOnly(true);
        page.setName("page");

        page.executeWithoutResult(status -> List.of(id, neighbour).forEach(products(a)::findById));

        assertThat(a.cached("products", neighbour)).isPresent();
    }

    @Test
    void aPutOfAnEntityThatWasChangedButNotSavedIsNotKept() {
        inRequest(a, () -> {
            managed(a).name = "unsaved";
            return catalogue(a).refresh(id);
        });

        assertProductEverywhere(id, "old v0");
    }

    @Test
    void changingAnEntityAfterItWasCachedChangesNoCopy() {
        inRequest(a, () -> renamedCopy(a, "unsaved after a miss"));
        inRequest(a, () -> renamedCopy(a, "unsaved after a hit"));
        assertProductEverywhere(id, "old v0");

        inRequest(a, () -> catalogue(a).rename(id, "new").name = "unsaved after a put");
        assertProductEverywhere(id, "new v1");
    }

    @Test
    void aRepositorysSavePutsTheCommittedVersionAndSparesOtherEntries() {
        get(b, id);
        get(b, neighbour);

        for (int version = 1; version <= 2; version++) {
            inRequest(a, () -> products(a).save(renamedCopy(a, "new " + UUID.randomUUID())));
            String expected = database.committedName(id) + " v" + version;
            assertThat(database.announcedWith(id)).hasSize(1);
            assertNoConnectionTaken(a, () -> assertThat(get(a, id)).isEqualTo(expected));
            assertProductEverywhere(id, expected);
        }

        b.awaitProof();
        assertNoConnectionTaken(b, () -> get(b, neighbour));
    }

    @Test
    void aServicesPutHasTheVersionThatItsCommitGave() {
        inRequest(a, () -> catalogue(a).rename(id, "new"));

        assertEvictionCommittedWithTheWrite();
        assertNoConnectionTaken(a, () -> assertThat(get(a, id)).isEqualTo("new v1"));
        assertProductEverywhere(id, "new v1");
    }

    @Test
    void aPutInAnOuterTransactionNeverKeepsWhatChangedBeforeTheCommit() {
        inRequest(a, () -> a.transaction().execute(status -> products(a).save(renamedCopy(a, "first")).name = "new"));

        assertEvictionCommittedWithTheWrite();
        assertProductEverywhere(id, "new v1");
    }

    @Test
    void aSaveThatLosesAnOptimisticLockPutsNothing() {
        Product outdated = renamedCopy(a, "loser");
        catalogue(b).rename(id, "winner");
        catchUp();

        inRequest(
                a,
                () -> assertThatThrownBy(() -> products(a).save(outdated))
                        .isInstanceOf(OptimisticLockingFailureException.class)
                        .actual());

        assertProductEverywhere(id, "winner v1");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "invalid")
    void aFlushThatFailsThrowsWhatItWouldWithoutCachingAndAnnouncesNothing(String name) {
        Throwable usual = assertThatThrownBy(() -> a.transaction().execute(status -> a.rows.rename(id, name)))
                .actual();

        assertThatThrownBy(() -> catalogue(a).rename(id, name)).hasSameClassAs(usual);

        assertUntouched();
    }

    @Test
    void aRepositorysDeleteCommitsWithItsEviction() {
        get(b, id);

        inRequest(a, () -> {
            products(a).deleteById(id);
            return null;
        });

        assertProductEverywhere(id, "none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"save", "saveAndFlush", "create", "createByRepository"})
    void aGeneratedIdEndsTheAbsenceOfItsRow(String method) {
        long next = 200_000 + id;
        database.execute("ALTER TABLE item ALTER id RESTART WITH " + next);
        assertThat(get(b, next)).isEqualTo("none");
        get(b, neighbour);
        Product product = new Product();
        product.name = "created";

        inRequest(a, () -> {
            switch (method) {
                case "save" -> products(a).save(product);
                case "saveAndFlush" -> products(a).saveAndFlush(product);
                case "create" -> catalogue(a).create(product);
                default -> catalogue(a).createByRepository(product);
            }
            return null;
        });

        assertThat(database.announcedWith(next))
                .extracting(Database.Announced::keys)
                .containsExactly(method.equals("save") ? null : Long.toString(next));
        assertProductEverywhere(next, "created v0");
        assertNoConnectionTaken(b, () -> get(b, neighbour));
    }

    @Test
    void aKeyMayUseAnIdThatOnlyTheFlushGenerates() {
        long review = Long.parseLong(inRequest(a, () -> catalogue(a).review(id, "good").id));

        assertThat(a.cached("reviews", review)).get().hasFieldOrPropertyWithValue("text", "good");
    }

    @Test
    void anEntityIsCachedOnlyWithItsRelationsLoaded() {
        database.execute("INSERT INTO review (item_id, text) VALUES (" + id + ", 'first')");

        assertThat(inRequest(b, () -> catalogue(b).withLazyReviews(id).reviews.size()))
                .isEqualTo("1");
        assertThat(b.cached("reviewed", id)).isEmpty();

        inRequest(b, () -> catalogue(b).withReviews(id));
        assertNoConnectionTaken(
                b,
                () -> assertThat(inRequest(
                                b, () -> catalogue(b).withReviews(id).reviews.size()))
                        .isEqualTo("1"));

        inRequest(a, () -> catalogue(a).review(id, "second"));
        b.catchUp();
        assertThat(inRequest(b, () -> catalogue(b).withReviews(id).reviews.size()))
                .isEqualTo("2");
    }
}
