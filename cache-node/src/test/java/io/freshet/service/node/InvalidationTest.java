package io.freshet.service.node;

import static io.freshet.service.node.Node.entry;
import static io.freshet.service.node.Shop.A;
import static io.freshet.service.node.Shop.B;
import static io.freshet.service.node.Shop.SQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.freshet.spring.cache.FreshetCacheManager;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.SimpleKey;

class InvalidationTest {

    @Test
    void aWriteReachesTheOldAndNewKeysOfEveryCacheOnItsTable() {
        int id = Shop.newProduct();
        String oldSku = "skus/entries/sku-" + id;
        String newSku = "skus/entries/new-" + id;
        B.cached(oldSku).expect(200);
        B.cached(newSku).expect(404);

        Reply write =
                A.patch(entry("products", id), "{\"sku\":\"new-" + id + "\"}").expect(200);

        B.getAfter(write, oldSku).expect(404);
        B.getAfter(write, newSku).expect(200);

        B.cached(entry("products", id));
        B.getAfter(A.delete(newSku).expect(204), entry("products", id)).expect(404);
    }

    @Test
    void aPostedKeyReachesWhatASpringApplicationCached() {
        Cache reports = new FreshetCacheManager((io.freshet.node.Node) B.freshet()).getCache("reports");
        UUID uuid = UUID.randomUUID();
        List<Object> keys = List.of(42L, uuid, DayOfWeek.MONDAY, LocalDate.of(2024, 2, 29), new SimpleKey("a,b", 7));
        keys.forEach(key -> await().until(() -> reports.get(key, () -> "old") != null && reports.get(key) != null));

        A.invalidate("reports", "{\"keys\":[42,\"" + uuid + "\",\"MONDAY\",\"2024-02-29\",[\"a,b\",7]]}")
                .expect(204);

        keys.forEach(key -> await().until(() -> reports.get(key) == null));
    }

    @Test
    void aKeyTooLongForAnotherCacheDoesNotFailTheWrite() {
        int id = Shop.newProduct();
        A.cached("skus/entries/sku-" + id);

        A.patch(entry("products", id), "{\"sku\":\"" + "x".repeat(5000) + "\"}").expect(200);

        A.get("skus/entries/sku-" + id).expect(404);
    }

    @Test
    void aTableAndItsPartitionInvalidateEachOther() {
        A.cached("north/entries/1").expect(404);
        A.put("readings/entries/north,1", "{\"v\":1}").expect(201);
        assertThat(A.get("north/entries/1").column("v")).isEqualTo("1");

        A.cached("readings/entries/north,1");
        A.patch("north/entries/1", "{\"v\":2}").expect(200);
        assertThat(A.get("readings/entries/north,1").column("v")).isEqualTo("2");
    }

    @Test
    void aDeleteClearsWhatItCascadesToEvenThroughAnUncachedTable() {
        int id = newVehicleWithItsMaker();
        B.cached(entry("models", id));
        B.cached(entry("vehicles", id));

        Reply write = A.delete(entry("makers", id)).expect(204);

        B.getAfter(write, entry("models", id)).expect(404);
        assertThat(B.getAfter(write, entry("vehicles", id)).body()).contains("\"series\":null");
    }

    @Test
    void anUpdateClearsOnlyWhatItCascadesTo() {
        int id = newVehicleWithItsMaker();
        A.cached(entry("models", id));
        A.cached(entry("vehicles", id));

        A.patch(entry("makers", id), "{\"note\":\"no key changes\"}").expect(200);
        assertThat(A.get(entry("models", id)).source()).isEqualTo("l1");

        A.patch(entry("makers", id), "{\"code\":\"renamed\"}").expect(200);
        assertThat(A.get(entry("models", id)).column("maker")).isEqualTo("renamed");
        assertThat(A.get(entry("vehicles", id)).source()).isEqualTo("l1");
    }

    @Test
    void aCascadeWithinOneTableIsFollowed() {
        int truck = Shop.newId();
        String trailer = entry("vehicles", Shop.newId());
        A.put(entry("vehicles", truck), "{}").expect(201);
        A.put(trailer, "{\"towed_by\":" + truck + "}").expect(201);
        A.cached(trailer);

        A.delete(entry("vehicles", truck)).expect(204);

        A.get(trailer).expect(404);
    }

    @Test
    void aForeignKeyAddedSinceStartUpIsFollowed() {
        int id = newVehicleWithItsMaker();
        SQL.update("INSERT INTO \"Sales Dept\".\"Order\" VALUES (?, NULL, ?)", -id, "m" + id);
        SQL.execute("""
                ALTER TABLE "Sales Dept"."Order" ADD CONSTRAINT late FOREIGN KEY ("select") REFERENCES maker (code)
                ON DELETE SET DEFAULT NOT VALID""");
        try {
            A.cached(entry("orders", -id));
            A.delete(entry("makers", id)).expect(204);
            assertThat(A.get(entry("orders", -id)).body()).contains("\"select\":null");
        } finally {
            SQL.execute("ALTER TABLE \"Sales Dept\".\"Order\" DROP CONSTRAINT late");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"keys\":[ID]}", "{\"keys\":[\"0ID\",-1]}", "{\"keys\":[[ID.0]]}", "{\"all\":true}"})
    void aWriterThatWentPastTheNodesPostsAnInvalidation(String body) {
        int id = Shop.newProduct();
        String path = entry("products", id);
        B.cached(path);
        SQL.update("UPDATE product SET name = 'Changed' WHERE id = ?", id);
        assertThat(B.get(path).column("name")).isEqualTo("Lamp");

        Reply write = A.invalidate("products", body.replace("ID", "" + id)).expect(204);

        assertThat(B.getAfter(write, path).column("name")).isEqualTo("Changed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "[1]",
                "{\"all\":false}",
                "{\"all\":\"true\"}",
                "{\"keys\":1}",
                "{\"all\":true,\"keys\":[1]}"
            })
    void anUnclearInvalidationIsRefused(String body) {
        A.invalidate("products", body).expectProblem(422, "must be either");
    }

    @Test
    void anInvalidationWithABadKeyRemovesNothing() {
        int id = Shop.newProduct();
        A.cached(entry("products", id));

        A.invalidate("products", "{\"keys\":[" + id + ",\"x\"]}").expectProblem(400, "whole number");
        A.invalidate("products", "{\"keys\":[" + id + ",{}]}").expectProblem(400, "A key is");
        A.invalidate("products", "{\"keys\":[]}").expectProblem(400, "1 to 10000 keys");
        A.invalidate("products", "{\"keys\":[" + "1,".repeat(10_000) + id + "]}")
                .expectProblem(400, "1 to 10000 keys");

        assertThat(A.get(entry("products", id)).source()).isEqualTo("l1");
    }

    @Test
    void aCacheWithoutATableCanOnlyBeInvalidated() {
        A.invalidate("reports", "{\"keys\":[42,\"a,b\",[\"x\",null,true]]}").expect(204);
        A.get("reports/entries/42").expectProblem(404, "has no table");
    }

    private static int newVehicleWithItsMaker() {
        int id = Shop.newId();
        SQL.execute("""
                INSERT INTO maker VALUES (ID, 'mID'); INSERT INTO model VALUES (ID, 'mID');
                INSERT INTO series VALUES (ID, ID); INSERT INTO vehicle VALUES (ID, ID)""".replace("ID", "" + id));
        return id;
    }
}
