package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Writes on A, watched from B. B publishes, and begins each test with that test's item and its neighbour cached. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwoNodes {
    final Database database = new Database();
    App a;
    App b;
    long id;
    long neighbour;

    abstract App start(Map<String, Object> settings);

    App startA(Map<String, Object> settings) {
        return start(settings);
    }

    @BeforeAll
    void startNodes() {
        b = start(database.settings());
        database.recordAnnouncements();
        a = startA(settingsWithoutPublisher());
        a.catchUp();
    }

    Map<String, Object> settingsWithoutPublisher() {
        Map<String, Object> settings = database.settings();
        settings.put("freshet.publisher.enabled", false);
        return settings;
    }

    @AfterAll
    void stopNodes() {
        try (App last = b;
                App first = a) {
            // Closes each, even if the other fails to.
        }
    }

    @BeforeEach
    void warm() {
        id = Database.newId();
        neighbour = id + 1;
        catchUp();
        b.name(id);
        b.name(neighbour);
        database.execute("DELETE FROM announced");
    }

    void catchUp() {
        a.catchUp();
        b.catchUp();
    }

    /** The item's new name, committed in a transaction of its own unless there is one already. */
    Item commitRename(App on) {
        return on.transaction().execute(status -> on.rows.rename(id, "new"));
    }

    void assertEverywhere(String name) {
        assertThat(database.committedName(id)).isEqualTo(name);
        catchUp();
        assertThat(a.name(id)).isEqualTo(name);
        assertThat(b.name(id)).isEqualTo(name);
    }

    /** A's readers need not wait for the log. */
    void assertRenamed() {
        assertThat(a.name(id)).isEqualTo("new");
        assertEverywhere("new");
    }

    void assertUntouched() {
        assertThat(database.announced()).isEmpty();
        assertEverywhere("old");
        assertThat(b.items.loads(id)).isEqualTo(1);
    }

    void assertNeighbourStillCached() {
        b.catchUp();
        assertThat(b.cached("items", neighbour)).contains(new Item(neighbour, "old"));
    }

    void assertEvictionCommittedWithTheWrite() {
        assertThat(database.announcedWith(id))
                .extracting(Database.Announced::keys)
                .containsExactly(Long.toString(id));
    }
}
