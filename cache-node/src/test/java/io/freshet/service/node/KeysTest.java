package io.freshet.service.node;

import static io.freshet.service.node.Node.encode;
import static io.freshet.service.node.Node.entry;
import static io.freshet.service.node.Shop.A;
import static io.freshet.service.node.Shop.B;
import static io.freshet.service.node.Shop.SQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Keys;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint    | 42                                   | +042
            numeric   | 1.50                                 | 15e-1
            numeric   | 100                                  | 100.00
            numeric   | NaN                                  | NaN
            uuid      | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | {A0EEBC999C0B4EF8BB6D6BB9BD380A11}
            date      | 2024-02-29                           | 2024-02-29
            instant   | 2024-01-01T00:00:00.5Z               | 2024-01-01 05:45:00.500+05:45
            instant   | infinity                             | infinity
            timestamp | 2024-01-01T10:00:00                  | 2024-01-01 10:00
            boolean   | true                                 | TRUE
            char      | ab                                   | 'ab       '
            enum      | Happy                                | Happy
            bytes     | /w==                                 | /w
            citext    | Widget                               | wIDGET
            collation | Widget                               | wIDGET
            interval  | 1 day                                | 24 hours
            double    | 0                                    | -0.0
            array     | [1.0,2]                              | [1, 2.00]
            """)
    void everySpellingReachesTheSameEntry(String cache, String one, String other) {
        B.get(entry(cache, other)).expect(404);
        Reply created = A.put(entry(cache, one), "{\"v\":1}").expect(201);
        assertThat(B.getAfter(created, entry(cache, other)).body()).isEqualTo(created.body());
        B.cached(entry(cache, one));
        assertThat(B.get(entry(cache, other)).source()).isEqualTo("l1");

        Reply changed = A.put(entry(cache, other), created.body().replace("\"v\":1", "\"v\":2"))
                .expect(200);

        assertThat(B.getAfter(changed, entry(cache, one)).column("v")).isEqualTo("2");
        Reply batch = B.get(cache + "/entries?key=" + encode(one) + "&key=" + encode(other));
        assertThat(batch.json().get(other)).isEqualTo(changed.json());
        B.getAfter(A.delete(entry(cache, other)).expect(204), entry(cache, one)).expect(404);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a/b",
                "//",
                "a\\b",
                "\\N",
                ".",
                "..",
                "../../x",
                "a.json",
                "a;b=c",
                "a,b",
                "a+b",
                "100%",
                "%2F",
                "a b",
                " a ",
                "ключ-鍵-😀",
                "a?b#c&d=e",
                "a\r\nb",
                "\"{}'",
                "null",
                "NULL",
                "",
                "x' OR '1'='1"
            })
    void anyTextIsAKey(String key) {
        A.put(entry("text", key), "{\"v\":1}").expect(201);

        assertThat(SQL.queryForObject("SELECT v FROM by_text WHERE k = ?", Integer.class, key))
                .isEqualTo(1);
        assertThat(A.get(entry("text", key)).column("k")).isEqualTo(key);
        assertThat(B.get("text/entries?key=" + encode(key)).json().propertyNames())
                .containsExactly(key);
        A.delete(entry("text", key)).expect(204);
        A.get(entry("text", key)).expect(404);
    }

    @Test
    void punctuationNeedsNoEncodingInThePath() {
        A.put("text/entries/a;b=c,d+e.f", "{}").expect(201);
        A.put("text/entries/g%20h", "{}").expect(201);

        assertThat(A.get("text/entries?key=a;b=c,d%2Be.f&key=g+h").json().propertyNames())
                .containsExactly("a;b=c,d+e.f", "g h");
    }

    @Test
    void compositeKeysKeepTheirPartsApart() {
        String left = entry("pair", Keys.join(List.of("a,b", "c\\")));
        String right = entry("pair", Keys.join(List.of("a", "b,c\\")));
        A.put(left, "{\"v\":1}").expect(201);
        A.put(right, "{\"v\":2}").expect(201);
        assertThat(A.cached(left).body()).isEqualTo("{\"a\":\"a,b\",\"b\":\"c\\\\\",\"v\":1}");
        assertThat(A.cached(right).column("v")).isEqualTo("2");
        SQL.update("UPDATE by_pair SET v = 3");

        A.invalidate("pair", "{\"keys\":[[\"a,b\",\"c\\\\\"]]}").expect(204);

        assertThat(A.get(left).column("v")).isEqualTo("3");
        assertThat(A.get(right).column("v")).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"citext", "collation"})
    void aRowThatChangesItsSpellingIsStillFound(String cache) {
        A.put(entry(cache, "Gadget"), "{\"v\":1}").expect(201);
        A.cached(entry(cache, "gadget"));

        A.patch(entry(cache, "gadget"), "{\"k\":\"GADGET\"}").expect(200);
        assertThat(A.get(entry(cache, "Gadget")).column("k")).isEqualTo("GADGET");
        assertThat(A.cached(entry(cache, "gadget")).column("k")).isEqualTo("GADGET");

        A.delete(entry(cache, "gadget")).expect(204);
        A.get(entry(cache, "gadget")).expect(404);
        A.put(entry(cache, "gAdGeT"), "{\"v\":2}").expect(201);
        assertThat(A.cached(entry(cache, "GADGET")).column("k")).isEqualTo("gAdGeT");

        SQL.update("UPDATE by_" + cache + " SET k = 'Gadget', v = 3 WHERE k = 'gAdGeT'");
        A.invalidate(cache, "{\"keys\":[\"gadget\"]}").expect(204);
        assertThat(A.get(entry(cache, "GADGET")).column("v")).isEqualTo("3");
    }

    @Test
    void anEnumLabelMayBeUnknownOrNew() {
        A.get("enum/entries/bored").expect(404);
        A.put("enum/entries/bored", "{}").expectProblem(422, "enum mood");
        SQL.execute("ALTER TYPE mood ADD VALUE 'bored'");
        A.put("enum/entries/bored", "{}").expect(201);
        A.get("enum/entries/bored").expect(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint   | abc                               | Key column 'k' (bigint) takes a whole number
            bigint   | 1.5                               | whole number
            bigint   | 99999999999999999999              | within its range
            typed    | 2147483648                        | within its range
            numeric  | 1e999999999                       | within its range
            uuid     | 1-1-1-1-1                         | UUID
            date     | 2023-02-29                        | a date
            date     | +999999999-01-01                  | a date
            instant  | 2024-01-01T00:00:00               | with an offset
            instant  | 2024-01-01T00:00:00.000000001Z    | within its range
            boolean  | maybe                             | true or false
            interval | soon                              | type interval
            pair     | a                                 | one part for each of [a, b]
            pair     | a,b,c                             | one part for each of [a, b]
            pair     | a,\\q                             | backslash
            pair     | a,\\N                             | null
            """)
    void aKeyOfTheWrongTypeIsRefused(String cache, String key, String cause) {
        A.get(entry(cache, key)).expectProblem(400, cause);
        A.put(entry(cache, key), "{}").expectProblem(400, cause);
    }

    @Test
    void aKeyMustBeShortUtf8WithoutNul() {
        A.get(entry("text", "é".repeat(2048))).expect(404);
        A.get(entry("text", "é".repeat(2049))).expectProblem(400, "longer than 4096 bytes");
        A.get(entry("numeric", "1".repeat(50_000))).expectProblem(400, "longer than 4096 bytes");
        A.get("text/entries?key=%FF").expectProblem(400, "UTF-8");
        A.get("text/entries?key=%00").expectProblem(400, "NUL");
        A.get("text/entries/%FF").expectProblem(400, "UTF-8");
        A.get("text/entries/%00").expectProblem(400, "NUL");
    }
}
