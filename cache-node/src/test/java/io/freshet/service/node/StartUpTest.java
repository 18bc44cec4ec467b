package io.freshet.service.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.MisconfigurationException;
import io.freshet.service.node.http.ApiKeys;
import io.freshet.service.node.postgres.PostgresDatabase;
import io.freshet.service.node.table.TableKey;
import io.freshet.spring.FreshetProperties;
import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartUpTest {

    private static final Postgres POSTGRES = Servers.shared().postgres();
    private static final String DATABASE = POSTGRES.createDatabase();

    @BeforeAll
    static void createTables() {
        POSTGRES.execute(DATABASE, """
                CREATE COLLATION any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                CREATE TABLE item (id int PRIMARY KEY, a int, b int, c text, d text COLLATE any_case, UNIQUE (a, b));
                CREATE UNIQUE INDEX ON item (a) WHERE b > 0;
                CREATE UNIQUE INDEX ON item (lower(c));
                CREATE UNIQUE INDEX ON item (d COLLATE "C");
                CREATE TABLE covered (id int, extra int, UNIQUE (id) INCLUDE (extra));
                CREATE TABLE "Item" (other int PRIMARY KEY);
                CREATE VIEW seen AS SELECT * FROM item;
                CREATE MATERIALIZED VIEW frozen AS SELECT * FROM item;
                CREATE TABLE parent (id int PRIMARY KEY);
                CREATE TABLE child () INHERITS (parent)""");
    }

    @Test
    void withoutAnApiKeyItStopsBeforeItNeedsAServer() {
        assertThatThrownBy(() -> new Node(Map.of("freshet.api-keys.read", " ")))
                .isInstanceOf(MisconfigurationException.class)
                .hasMessageContainingAll("No API key", "freshet.api-keys.read", "FRESHET_APIKEYS_WRITE");
    }

    @ParameterizedTest
    @CsvSource({"${UNSET},, placeholder", "two words,, ASCII", "same, same, fewer rights"})
    void anUnusableApiKeyIsRefusedWithoutBeingShown(String read, String write, String cause) {
        assertThatThrownBy(() -> new ApiKeys(new FreshetProperties.ApiKeys(read, write, null)))
                .isInstanceOf(MisconfigurationException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining(read);
    }

    @ParameterizedTest
    @CsvSource({"table, nope, freshet.caches.items.table", "key, id, has a key but no table"})
    void aBadCacheStopsTheNode(String setting, String value, String cause) {
        Map<String, String> settings = Node.settings(DATABASE);
        settings.put("freshet.caches.items." + setting, value);

        assertThatThrownBy(() -> new Node(settings))
                .rootCause()
                .isInstanceOf(MisconfigurationException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "nope,          ,      does not exist",
        "no such.table, ,      does not exist",
        "a.b.c.d,       ,      does not exist",
        "other.b.c,     ,      does not exist",
        "seen,          id,    is a view",
        "frozen,        id,    is a view",
        "parent,        ,      inherit",
        "covered,       ,      no primary key",
        "item,          nope,  no column 'nope'",
        "item,          id id, twice",
        "item,          a,     not unique",
        "item,          c,     not unique",
        "item,          d,     not unique",
        "covered,       extra, not unique"
    })
    void aTableThatCannotBeServedIsRefused(String table, String key, String cause) {
        assertThatThrownBy(() -> declare(table, key))
                .isInstanceOf(MisconfigurationException.class)
                .hasMessageContainingAll(cause, "freshet.caches.items.");
    }

    @ParameterizedTest
    @CsvSource({
        "item, , id",
        "public.ITEM, , id",
        "Item, , other",
        "item, b A, b a",
        "item, c id, c id",
        "covered, id, id"
    })
    void aUniqueKeyIsFound(String table, String key, String columns) {
        assertThat(declare(table, key).names()).containsExactly(columns.split(" "));
    }

    private static TableKey declare(String table, String key) {
        return TableKey.declared(
                new PostgresDatabase(POSTGRES.dataSource(DATABASE)).describe(table, "freshet.caches.items.table"),
                key == null ? List.of() : List.of(key.split(" ")),
                "freshet.caches.items.key");
    }
}
