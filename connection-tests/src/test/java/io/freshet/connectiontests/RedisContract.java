package io.freshet.connectiontests;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L2;
import static io.freshet.connectiontests.Shop.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.freshet.Read;
import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.SecureRedis;
import io.freshet.testing.Servers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** What holds however Redis is deployed, for two nodes that reach it over TLS with the documented rights. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class RedisContract {

    static final String RIGHTS = "~freshet:* +mget +getrange +set +setrange +pexpire +unlink +eval +evalsha +time";
    static final int BUCKETS = 64;

    private static final int BATCH = 400;
    private static final String COUNT_MARKS = """
            local count = 0
            for _, key in ipairs(redis.call('KEYS', ARGV[1] .. '*}')) do
              local _, through = struct.unpack('>i8i8', redis.call('GET', key))
              if through >= tonumber(ARGV[2]) then count = count + 1 end
            end
            return count""";

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();
    private String keyPrefix;
    private long nextId;

    Shop a;
    Shop b;

    /** Starts the servers, and returns those that hold data. */
    abstract List<SecureRedis> start();

    abstract List<SecureRedis> primaries();

    abstract String rights();

    abstract void addAddress(Map<String, Object> settings);

    @BeforeAll
    void startTwoNodes() {
        assumeTrue(Servers.areLocal());
        for (SecureRedis server : start()) {
            server.setUser("freshet", SECRET, rights() + " &freshet:* +publish +subscribe");
            server.setUser("unhinted", SECRET, rights());
            server.setUser("limited", SECRET, rights() + " -getrange");
        }
        Map<String, Object> settings = newSettings();
        keyPrefix = "freshet:" + settings.get("freshet.namespace");
        a = own(new Shop(settings));
        b = own(new Shop(settings));
        a.awaitWorking();
        b.awaitWorking();
    }

    @AfterAll
    void stop() throws Exception {
        while (!owned.isEmpty()) {
            owned.pop().close();
        }
    }

    <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    Map<String, Object> newSettings() {
        Map<String, Object> settings = Shop.newSettings();
        settings.put("spring.data.redis.ssl.bundle", "trusted");
        settings.put("spring.data.redis.username", "freshet");
        settings.put("spring.data.redis.password", SECRET);
        addAddress(settings);
        return settings;
    }

    List<Long> newIds() {
        nextId += BATCH;
        return LongStream.range(nextId - BATCH, nextId).boxed().toList();
    }

    /** Those of the ids that have an entry on the servers. */
    List<Long> storedOn(List<SecureRedis> servers, List<Long> ids) {
        List<Long> stored = idsOn(servers, keyPrefix);
        stored.retainAll(ids);
        return stored;
    }

    /** The ids of all entries whose names start so. A lock's name goes on after a line feed. */
    static List<Long> idsOn(List<SecureRedis> servers, String prefix) {
        List<Long> ids = new ArrayList<>();
        for (SecureRedis server : servers) {
            for (String name : server.run("KEYS", prefix + "*}items,*").split("\n(?=freshet:)", -1)) {
                if (!name.isEmpty() && !name.contains("\n")) {
                    ids.add(Long.valueOf(name.substring(name.indexOf(',') + 1)));
                }
            }
        }
        return ids;
    }

    /** Returns new ids that A has loaded into Redis, and B has never read. */
    List<Long> filledByA(List<SecureRedis> primaries) {
        Await.until("A has Redis", a::hasRedis);
        List<Long> ids = newIds();
        a.read(ids);
        Await.until("the fills arrive", () -> storedOn(primaries, ids).size() == ids.size());
        return ids;
    }

    /** Tries batch after batch, since a fill may be dropped and a read may time out, by design. */
    void awaitBatchThatAFilledAndBReads(Predicate<Map<Long, Read<String>>> wanted) {
        Deque<List<Long>> filled = new ArrayDeque<>();
        Await.until("B reads from Redis what A loaded", () -> {
            filled.add(newIds());
            a.read(filled.getLast());
            return filled.size() > 1 && wanted.test(b.read(filled.removeFirst()));
        });
    }

    void awaitSharing() {
        awaitBatchThatAFilledAndBReads(reads -> reads.values().stream().allMatch(new Read<>("old", L2)::equals));
    }

    int marksThrough(Version version, SecureRedis server) {
        return Integer.parseInt(server.run("EVAL", COUNT_MARKS, 0, keyPrefix, version.number()));
    }

    void awaitSwept(Version version, List<SecureRedis> primaries) {
        Await.until(
                "every mark has reached " + version,
                () -> primaries.stream()
                                .mapToInt(server -> marksThrough(version, server))
                                .sum()
                        == BUCKETS);
    }

    @Test
    void whatOneNodeLoadsAnotherReadsFromRedisInOneBatch() {
        awaitSharing();
    }

    @Test
    void theSweeperDeletesInvalidatedEntriesAndMovesEveryMark() {
        List<Long> ids = filledByA(primaries());
        List<Long> renamed = ids.subList(0, ids.size() / 2);

        Version written = a.rename(renamed);

        awaitSwept(written, primaries());
        assertThat(storedOn(primaries(), ids)).hasSameElementsAs(ids.subList(renamed.size(), ids.size()));
        b.awaitApplied(written);
        assertThat(b.read(renamed).values()).containsOnly(new Read<>("new", DATABASE));
    }

    @Test
    void oneNodeHintsToAnother() {
        Await.until("B hears of a write before its round", () -> {
            a.now();
            return b.hintsHeld() > 0;
        });
    }

    @Test
    void aUserWithoutTheRightsForHintsGoesByTheLog() {
        Map<String, Object> settings = newSettings();
        settings.put("spring.data.redis.username", "unhinted");
        try (Shop shop = new Shop(settings)) {
            Await.until(
                    "Redis refuses the subscription",
                    () -> primaries().stream()
                            .anyMatch(server -> server.run("ACL", "LOG").contains("subscribe")));
            shop.awaitWorking();
        }
    }

    @Test
    void aWrongPasswordStopsStartUp() {
        Map<String, Object> settings = newSettings();
        settings.put("spring.data.redis.password", SECRET + "-wrong");

        assertThat(Shop.refusal(settings)).contains("WRONGPASS", "spring.data.redis");
    }

    @Test
    void anUntrustedCertificateStopsStartUp() {
        Map<String, Object> settings = newSettings();
        settings.put("spring.data.redis.ssl.bundle", "stranger");

        assertThat(Shop.refusal(settings)).contains("TLS with Redis at 127.0.0.1:");
    }

    @Test
    void aRightThatOnlyAScriptUsesIsMissedAtStartUp() {
        Map<String, Object> settings = newSettings();
        settings.put("spring.data.redis.username", "limited");

        assertThat(Shop.refusal(settings)).contains("'getrange' command", RIGHTS);
    }
}
