package io.freshet.redis;

import static io.freshet.redis.Client.HOUR;
import static io.freshet.redis.Client.SHELF;
import static io.freshet.redis.Client.entry;
import static io.freshet.redis.Client.lockName;
import static io.freshet.redis.Client.missing;
import static io.freshet.shared.LockState.NONE;
import static io.freshet.shared.LockState.TAKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.testing.SecureRedis;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripts on a server that holds garbage, is full, is a replica or has forgotten them. */
class TroubledServerTest extends OnOwnRedis {

    private static final int A_LIST = -1;

    private void spoil(byte[] name, int length) {
        admin.del(name);
        if (length == A_LIST) {
            admin.lpush(name, name);
        } else {
            admin.set(name, "x".repeat(length).getBytes(UTF_8));
        }
    }

    /** 38 bytes are as long as a receipt. */
    @ParameterizedTest
    @ValueSource(ints = {A_LIST, 0, 5, 20, 38, 100})
    void garbageCountsAsNothingAndIsReplaced(int length) {
        byte[] name = Client.place("k").key();
        spoil(name, length);
        spoil(lockName("k"), length);
        spoil(Client.NAMES.mark(Client.place("k").bucket()), length);

        a.unlock("k", HOUR);
        assertThat(a.extend("k", HOUR)).isZero();
        assertThat(a.read("k", missing(5, 0))).isEqualTo(new Found(null, null, TAKEN));

        spoil(lockName("k"), length);
        a.fill("k", entry(5));
        assertThat(b.read("k", null).entry().asOf()).isEqualTo(5);

        spoil(name, length);
        a.keep("k", new Entry(6, 0, HOUR, HOUR, List.of(), Content.NONE), 0);
        assertThat(b.read("k", null).entry()).isNotNull().returns(6L, Entry::asOf);
    }

    private void fillUp() {
        admin.configSet("maxmemory-policy", "noeviction");
        admin.configSet("maxmemory", "1");
    }

    private static void assertAnswersWithoutLocks(Client client) {
        Map<String, Found> found = client.read(SHELF, List.of("stored", "missing"), missing(5, 0));

        assertThat(found).containsOnlyKeys("stored", "missing");
        assertThat(found.get("stored").entry()).isNotNull();
        assertThat(found.get("missing").lock()).isEqualTo(NONE);
        assertThat(client.redis.isAvailable()).isTrue();
    }

    @Test
    void aFullServerAnswersReadsAlsoAfterRefusingAFill() {
        a.fill("stored", entry(5));
        fillUp();

        a.fill("missing", entry(5));
        a.checkShards();

        assertAnswersWithoutLocks(a);
    }

    @Test
    void aFullServerAnswersANodeThatConnectsNow() {
        a.fill("stored", entry(5));
        fillUp();

        try (Client late = new Client(server, false)) {
            assertAnswersWithoutLocks(late);
        }
    }

    @Test
    void aFullServerLetsLocksBeFreed() {
        a.lock("filled");
        a.lock("useless");
        fillUp();

        a.fill("filled", entry(5));
        a.unlock("useless", HOUR);

        assertThat(b.read("filled", missing(5, 0))).isEqualTo(new Found(null, null, NONE));
        assertThat(b.lock("useless")).isEqualTo(NONE);
    }

    @Test
    void aDemotedPrimaryAnswersReadsUntilItIsChecked() {
        a.fill("stored", entry(5));
        try (SecureRedis successor = SecureRedis.start(Client.CERTIFICATE)) {
            // Or the replica would take over its empty data.
            successor.freeze();
            admin.replicaof("127.0.0.1", successor.port());

            assertAnswersWithoutLocks(a);
            a.checkShards();
            assertThat(a.redis.isAvailable()).isFalse();
        }
    }

    @Test
    void forgottenScriptsAreSentAgain() {
        admin.scriptFlush();

        assertThat(a.lock("k")).isEqualTo(TAKEN);
        a.fill("k", entry(5));

        assertThat(b.read("k", null).entry()).isNotNull();
    }
}
