package io.freshet.service.node;

import static io.freshet.service.node.Node.entry;
import static io.freshet.service.node.Shop.A;
import static io.freshet.service.node.Shop.B;
import static io.freshet.service.node.Shop.SQL;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class ValuesTest {

    @ParameterizedTest(name = "{0} {1}")
    @CsvFileSource(resources = "/values-kept.psv", delimiter = '|', quoteCharacter = '`')
    void aValueIsTheSameOnEveryNodeAndCanBeWrittenBack(String column, String sent, String readBack) {
        String path = entry("typed", Shop.newId());
        String expected = "\"" + column + "\":" + (readBack == null ? sent : readBack);

        Reply onB = B.put(path, "{\"" + column + "\":" + sent + "}").expect(201);

        assertThat(onB.body()).containsAnyOf(expected + ",", expected + "}");
        assertThat(A.get(path).body()).isEqualTo(onB.body());
        A.delete(path).expect(204);
        assertThat(A.put(path, onB.body()).expect(201).body()).isEqualTo(onB.body());
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvFileSource(resources = "/values-refused.psv", delimiter = '|', quoteCharacter = '`')
    void aValueThatWouldNotBeKeptIsRefused(String column, String sent, String cause) {
        String path = entry("typed", Shop.newId());

        A.put(path, "{\"" + column + "\":" + sent + "}").expectProblem(422, cause);

        A.get(path).expect(404);
    }

    @Test
    void writingARowBackKeepsWhatJsonDoesNotShow() {
        int id = Shop.newId();
        SQL.update("""
                INSERT INTO typed (id, tree, plain, grid, double, trees)
                VALUES (?, 'null', '{ "a" :1e2 }', '[0:1]={1,2}', '-0', '{{1},{2}}')""", id);
        String asText = "SELECT typed::text FROM typed WHERE id = " + id;
        String before = SQL.queryForObject(asText, String.class);

        A.put(entry("typed", id), A.get(entry("typed", id)).body()).expect(200);

        assertThat(SQL.queryForObject(asText, String.class)).isEqualTo(before);
    }
}
