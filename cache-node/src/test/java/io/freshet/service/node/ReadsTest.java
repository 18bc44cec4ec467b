package io.freshet.service.node;

import static io.freshet.service.node.Node.entry;
import static io.freshet.service.node.Shop.A;
import static io.freshet.service.node.Shop.B;
import static io.freshet.service.node.Shop.SQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadsTest {

    @BeforeEach
    void settle() {
        A.settle();
    }

    @Test
    void aRowComesFromTheDatabaseThenFromL1() {
        int id = Shop.newProduct();

        Reply first = A.get(entry("products", id)).expect(200);
        Reply second = A.get(entry("products", id));

        assertThat(first.body())
                .isEqualTo("{\"id\":%d,\"sku\":\"sku-%d\",\"name\":\"Lamp\",\"price\":9.50,\"stock\":3}", id, id);
        assertThat(first.header("Content-Type")).isEqualTo("application/json");
        assertThat(first.source()).isEqualTo("database");
        assertThat(second.source()).isEqualTo("l1");
        assertThat(second.body()).isEqualTo(first.body());
        assertThat(second.etag()).matches("\"[\\w-]+\"").isEqualTo(first.etag());
    }

    @Test
    void aBatchWhoseRowsAreTooLargeTogetherIsRefused() {
        int id = Shop.newProduct();
        A.put(entry("typed", id), "{\"words\":\"" + "x".repeat(1_000_000) + "\"}")
                .expect(201);
        String spellings = Stream.iterate("key=" + id, key -> key.replace("=", "=0"))
                .limit(34)
                .collect(joining("&"));

        A.get("typed/entries?" + spellings).expectProblem(400, "32 MiB");
    }

    @Test
    void anotherNodeFindsItInRedis() {
        // A fill may still be on its way to Redis, so each attempt takes a new row.
        await().untilAsserted(() -> {
            String path = Shop.newProductPath();
            Reply loaded = A.get(path);
            Reply shared = B.get(path);
            assertThat(shared.source()).isEqualTo("l2");
            assertThat(shared.etag()).isEqualTo(loaded.etag());
        });
    }

    @Test
    void absenceIsCachedUntilTheRowIsCreated() {
        String path = entry("products", Shop.newId());
        B.cached(path).expectProblem(404, "no row");

        Reply created = A.put(path, "{\"name\":\"Desk\"}").expect(201);

        assertThat(B.getAfter(created, path).column("name")).isEqualTo("Desk");
    }

    @Test
    void headHasTheHeadersOfGet() {
        String path = Shop.newProductPath();
        Reply head = A.send("HEAD", path, "").expect(200);
        assertThat(head.body()).isEmpty();
        assertThat(head.etag()).isEqualTo(A.get(path).etag());
    }

    @Test
    void aBatchAnswersUnderTheClientsSpellings() {
        int one = Shop.newProduct();
        int two = Shop.newProduct();
        A.get(entry("products", one));
        String path = "products/entries?key=%d&key=00%d&key=-1&key=%d&key=%d".formatted(two, one, one, two);

        Reply batch = A.get(path).expect(200);

        assertThat(batch.json().propertyNames()).containsExactly("" + two, "00" + one, "" + one);
        assertThat(batch.json().get("00" + one))
                .isEqualTo(A.get(entry("products", one)).json());
        assertThat(batch.source()).isEqualTo("database");
        assertThat(A.get(path, "If-None-Match", batch.etag()).expect(304).source())
                .isEqualTo("l1");
        assertThat(A.get("products/entries?key=-1").body()).isEqualTo("{}");
    }

    @Test
    void aBatchOfTheStatedMaximumFits() {
        String keys = Stream.generate(() -> UUID.randomUUID() + "-".repeat(24))
                .limit(1000)
                .collect(joining(","));
        SQL.update("INSERT INTO by_text SELECT unnest(string_to_array(?, ',')), 1", keys);
        String path = "text/entries?key=" + keys.replace(",", "&key=");

        assertThat(A.get(path, "Cookie", "c=" + "x".repeat(8000)).expect(200).json())
                .hasSize(1000);
        A.get(path + "&key=more").expectProblem(400, "1 to 1000 keys");
        A.get(path + "x".repeat(600)).expectProblem(414, "longer than 65536 bytes");
    }

    @Test
    void aBatchRefusesWhatItCannotRead() {
        A.get("products/entries").expectProblem(400, "?key=1");
        A.get("products/entries?key=1&keys=2").expectProblem(400, "Unknown parameter 'keys=2'");
        A.get("products/entries?key=1,2").expectProblem(400, "whole number");
    }

    @Test
    void aMinimumVersionShowsAWriteOnAnyNode() {
        int id = Shop.newProduct();
        String path = entry("products", id);
        for (int stock = 10; stock < 20; stock++) {
            B.get(path);
            Reply write = A.patch(path, "{\"stock\":" + stock + "}").expect(200);
            String read = stock % 2 == 0 ? path : "products/entries?key=" + id;
            assertThat(B.getAfter(write, read).body()).contains("\"stock\":" + stock);
        }
    }

    @Test
    void aMalformedMinimumVersionIsRefused() {
        A.get("products/entries/1", "Freshet-Min-Version", "17").expectProblem(400, "Freshet-Min-Version");
        A.get("products/entries?key=1", "Freshet-Min-Version", "").expectProblem(400, "Freshet-Min-Version");
    }

    @Test
    void quotedNamesInAnotherSchemaWork() {
        String row = "{\"Id\":1,\"odd \\\"name\\\" ?\":\"a\",\"select\":\"b\"}";
        A.cached("quoted/entries/1").expect(404);

        A.put("orders/entries/1", row).expect(201);

        assertThat(A.get("quoted/entries/1").body()).isEqualTo(row);
    }
}
