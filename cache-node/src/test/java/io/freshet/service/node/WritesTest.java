package io.freshet.service.node;

import static io.freshet.service.node.Node.entry;
import static io.freshet.service.node.Shop.A;
import static io.freshet.service.node.Shop.B;
import static io.freshet.service.node.Shop.SQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.freshet.Version;
import org.junit.jupiter.api.Test;

class WritesTest {

    @Test
    void putCreatesThenReplaces() {
        int id = Shop.newId();
        String path = entry("products", id);

        Reply created =
                A.put(path, "{\"name\":\"Desk\",\"price\":120,\"stock\":4}").expect(201);
        assertThat(Version.parse(created.header("Freshet-Version")).number()).isPositive();
        assertThat(A.cached(path).body()).isEqualTo(created.body()).contains("\"price\":120.00");

        Reply replaced = A.put(path, "{\"id\":" + id + ".0,\"name\":\"Table\"}").expect(200);
        assertThat(replaced.body()).endsWith("\"name\":\"Table\",\"price\":null,\"stock\":0}");
        assertThat(A.get(path).etag()).isEqualTo(replaced.etag()).isNotEqualTo(created.etag());
    }

    @Test
    void patchChangesOnlyWhatItNames() {
        String path = Shop.newProductPath();
        B.cached(path);

        Reply patched = A.patch(path, "{\"price\":null,\"stock\":7}").expect(200);

        assertThat(patched.body()).endsWith("\"name\":\"Lamp\",\"price\":null,\"stock\":7}");
        assertThat(A.patch(path, "{}").expect(200).etag()).isEqualTo(patched.etag());
        await().until(() -> B.get(path).etag().equals(patched.etag()));
    }

    @Test
    void deleteRemovesTheRowEverywhere() {
        String path = Shop.newProductPath();
        A.cached(path);
        B.cached(path);

        Reply deleted = A.delete(path).expect(204);

        A.get(path).expect(404);
        B.getAfter(deleted, path).expect(404);
        A.delete(path).expectProblem(404, "no row");
        A.patch(path, "{\"stock\":1}").expectProblem(404, "no row");
    }

    @Test
    void aKeyInTheBodyMustAgreeWithTheUrl() {
        String path = Shop.newProductPath();
        A.put(path, "{\"id\":-5,\"name\":\"Desk\"}").expectProblem(422, "contradicts the key in the URL");
        A.patch(path, "{\"id\":null}").expectProblem(422, "contradicts the key in the URL");
        A.put("citext/entries/left", "{\"k\":\"right\"}").expectProblem(422, "contradicts the key in the URL");

        A.get("products/entries/-5").expect(404);
        A.get("citext/entries/right").expect(404);
    }

    @Test
    void aViolatedConstraintIsNamedAndWritesNothing() {
        int taken = Shop.newProduct();
        String path = Shop.newProductPath();
        String before = A.get(path).body();

        A.patch(path, "{\"stock\":8,\"price\":-1}").expectProblem(422, "product_price_check");
        A.put(path, "{\"stock\":8}").expectProblem(422, "column \"name\"");
        A.patch(path, "{\"sku\":\"sku-" + taken + "\"}").expectProblem(409, "product_sku_key");
        A.put("readings/entries/south,1", "{}").expectProblem(422, "no partition");

        assertThat(A.patch(path, "{}").body()).isEqualTo(before);
    }

    @Test
    void aConstraintThatFailsAtCommitIsNamedToo() {
        String path = entry("vehicles", Shop.newId());
        A.put(path, "{\"product\":-1}").expectProblem(409, "vehicle_product_fkey");
        A.get(path).expect(404);
    }

    @Test
    void whatWasReadCanBeSentBackDespiteGeneratedColumns() {
        Reply created = A.put("codes/entries/first", "{\"net\":2}").expect(201);
        String path = entry("computed", created.json().get("id"));

        assertThat(A.put(path, created.body()).expect(200).body()).isEqualTo(created.body());
        assertThat(A.put(path, created.body().replace("\"net\":2", "\"net\":5")).column("gross"))
                .isEqualTo("10");
        A.patch(path, "{\"gross\":1}").expectProblem(422, "is generated");
        A.patch("codes/entries/first", "{\"id\":-1}").expectProblem(422, "identity column");

        String restored = created.body().replace("\"extra\":null", "\"extra\":1");
        A.delete(path).expect(204);
        assertThat(A.put(path, restored).expect(201).body()).isEqualTo(restored);
    }

    @Test
    void aReplacedRowKeepsItsIdentity() {
        Reply created = A.put("codes/entries/second", "{\"net\":2}").expect(201);
        assertThat(A.put("codes/entries/second", "{\"net\":2}").body()).isEqualTo(created.body());

        int id = Shop.newProduct();
        assertThat(A.put("skus/entries/sku-" + id, "{\"name\":\"Desk\"}").column("id"))
                .isEqualTo("" + id);
    }

    @Test
    void theAnswerShowsWhatTriggersDid() {
        SQL.execute("""
                CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    IF NEW.note = 'refuse' THEN RAISE 'not on a Sunday' USING ERRCODE = 'ZZ001'; END IF;
                    IF NEW.note = 'skip' THEN RETURN NULL; END IF;
                    NEW.note := upper(NEW.note);
                    RETURN NEW;
                END $$;
                CREATE TRIGGER meddle BEFORE INSERT ON maker FOR EACH ROW EXECUTE FUNCTION meddle()""");
        String path = entry("makers", Shop.newId());

        A.put(path, "{\"note\":\"refuse\"}").expectProblem(422, "not on a Sunday");
        A.put(path, "{\"note\":\"skip\"}").expectProblem(409, "skipped");
        assertThat(A.put(path, "{\"note\":\"loud\"}").expect(201).body()).contains("LOUD");
    }
}
