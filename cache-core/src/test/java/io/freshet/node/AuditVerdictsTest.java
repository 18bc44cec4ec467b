package io.freshet.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.log.OutboxRow;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the auditor makes of a difference. */
class AuditVerdictsTest extends OnAuditedRig {

    @Test
    void anUndeclaredWriteIsNamedCountedAndRepaired() {
        assertThat(rig.count("audit.findings")).isZero();
        suspect();
        assertThat(found()).isEmpty();

        after(Rig.BOUND);
        assertThat(get()).isEqualTo("old");

        assertThat(found()).containsExactly("cache k");
        assertThat(rig.count("audit.findings")).isOne();
        assertThat(outcomes()).isEqualTo(Map.of("outdated", 1));
        assertThat(rig.outbox).extracting(OutboxRow::keys).containsExactly(List.of("k"));
        rig.publish();
        assertThat(cache.read("k", rig::load, null)).isEqualTo(new Read<>("new", Source.DATABASE));
    }

    static Stream<Named<Consumer<AuditVerdictsTest>>> reads() {
        return Stream.of(
                named("read", test -> test.cache.read("k", test.rig::load, null)),
                named("batch", test -> test.cache.getAll(List.of("other", "k"), test::loadAll)),
                named(
                        "future",
                        test -> test.cache
                                .async()
                                .get("k", key -> completedFuture(test.rig.load(key)))
                                .join()),
                named(
                        "batch in a future",
                        test -> test.cache
                                .async()
                                .getAll(List.of("other", "k"), keys -> completedFuture(test.loadAll(keys)))
                                .join()),
                named("read-only transaction", test -> {
                    test.rig.begin(true);
                    test.get();
                    test.rig.commit();
                }));
    }

    private Map<String, String> loadAll(Set<String> keys) {
        Map<String, String> rows = new HashMap<>(rig.database);
        rows.keySet().retainAll(keys);
        return rows;
    }

    @ParameterizedTest
    @MethodSource("reads")
    void everyWayToReadLendsItsLoader(Consumer<AuditVerdictsTest> read) {
        read.accept(this);
        rig.database.put("k", "new");

        keepReading(() -> read.accept(this));

        assertThat(found()).containsExactly("cache k");
    }

    @Test
    void anUndeclaredInsertionAndDeletionAreFound() {
        get("inserted");
        get();
        rig.database.put("inserted", "new");
        rig.database.remove("k");

        keepReading(() -> List.of("inserted", "k").forEach(this::get));

        assertThat(found()).containsExactlyInAnyOrder("cache k", "cache inserted");
    }

    @Test
    void aCopyFromRedisIsAuditedToo() {
        rig.get("k");
        rig.database.put("k", "new");
        assertThat(cache.read("k", rig::load, null).source()).isEqualTo(Source.L2);

        keepReading(this::get);

        assertThat(found()).containsExactly("cache k");
    }

    static Stream<Named<Consumer<Rig>>> invalidations() {
        return Stream.of(
                named("key", rig -> rig.writeElsewhere("k", "new")),
                named("other spelling", rig -> rig.writeElsewhere("K", "new")),
                named("tag", rig -> rig.outbox.add(new OutboxRow(0, Tags.CACHE, List.of("tag")))),
                named("all tags", rig -> rig.outbox.add(new OutboxRow(0, Tags.CACHE, null))),
                named("clear", rig -> rig.outbox.add(new OutboxRow(0, "cache", null))),
                named("gap", Rig::publishUnseen),
                named("new log", rig -> rig.logId = 8),
                named("own write that is not on the log yet", rig -> {
                    rig.cache.invalidate("k");
                    rig.outbox.clear();
                }));
    }

    /** At the last moment: while the second reload runs. */
    @ParameterizedTest
    @MethodSource("invalidations")
    void anyInvalidationClearsASuspect(Consumer<Rig> invalidation) {
        Tapped lenient = new Tapped(Set.of("cache"), Set.of(), Set.of(), new Likeness(Set.of("cache"), Set.of()));
        use(new Rig(LoadLimits.defaults(), lenient), AUDITED);
        cache = cache.tagged((key, value) -> List.of("tag"));
        suspect();
        after(Rig.BOUND);
        CompletableFuture<String> second = new CompletableFuture<>();
        assertThat(cache.async().get("k", key -> second)).isCompletedWithValue("old");

        invalidation.accept(rig);
        rig.catchUp();
        second.complete("new");

        assertThat(outcomes()).isEqualTo(Map.of("overtaken", 1));
    }

    @Test
    void anEvictionMayFollowItsWriteByAlmostTheBound() {
        suspect();
        after(Rig.BOUND.minusMillis(1));
        get();

        rig.writeElsewhere("k", "new");
        after(INTERVAL);

        assertThat(outcomes()).isEqualTo(Map.of("overtaken", 1));
    }

    @Test
    void theGraceIsCountedInFreshnessAndNotOnTheClock() {
        suspect();
        after(Rig.BOUND.minusMillis(200));
        rig.writeElsewhere("k", "new");

        rig.pass(INTERVAL);
        rig.step("auditor");
        assertThat(get()).isEqualTo("old");
        after(Duration.ZERO);

        assertThat(outcomes()).isEqualTo(Map.of("overtaken", 1));
    }

    @Test
    void aNodeThatRidesOutKafkaTellsDeclaredFromUndeclared() {
        suspect();
        get("undeclared");
        rig.writeElsewhere("k", "new");
        rig.database.put("undeclared", "new");

        for (int look = 0; look < 64; look++) {
            rig.pass(Rig.BOUND.dividedBy(8));
            rig.probe();
            rig.step("rider");
            rig.step("auditor");
            List.of("k", "undeclared").forEach(this::get);
        }

        assertThat(rig.node.freshness().riding()).isTrue();
        assertThat(found()).containsExactly("cache undeclared");
    }

    @Test
    void theGraceBeginsWhenASlowReloadEnds() {
        get();
        after(INTERVAL);
        CompletableFuture<String> slow = new CompletableFuture<>();
        assertThat(cache.async().get("k", key -> slow)).isCompletedWithValue("old");
        after(Rig.BOUND);
        rig.database.put("k", "new");
        slow.complete("new");

        after(INTERVAL);
        get();
        rig.writeElsewhere("k", "new");
        after(INTERVAL);

        assertThat(outcomes()).isEqualTo(Map.of("overtaken", 1));
    }

    @Test
    void aNewCopyIsNotHeldToTheSuspicionOfTheOld() {
        suspect();
        rig.writeElsewhere("k", "old");
        rig.publish();
        assertThat(get()).isEqualTo("old");
        rig.database.put("k", "new");

        after(Rig.BOUND);
        get();

        assertThat(outcomes()).isEqualTo(Map.of("overtaken", 1));
    }

    @Test
    void aSuspectThatIsEvictedForSizeIsDropped() {
        use(new Rig(), Rig.settings().audit(true).l1Entries(1).build());
        suspect();
        for (int i = 0; i < 20; i++) {
            rig.database.put("hot", "v");
            get("hot");
        }

        after(Rig.BOUND);

        assertThat(outcomes()).isEqualTo(Map.of("overtaken", 1));
    }

    @Test
    void aWriteThatIsUndoneIsNoFinding() {
        suspect();
        rig.database.put("k", "old");

        after(Rig.BOUND);
        get();

        assertThat(outcomes()).isEqualTo(Map.of("unsteady", 1));
    }

    @Test
    void aValueThatDiffersAtEachLoadIsLeftAlone() {
        AtomicInteger serial = new AtomicInteger();

        keepReading(() -> assertThat(cache.get("k", key -> "load " + serial.incrementAndGet()))
                .isEqualTo("load 1"));

        assertThat(outcomes()).containsOnlyKeys("unsteady");
    }

    @Test
    void theCodecDecidesWhetherOtherBytesAreOtherData() {
        FreshetCache<String, Set<String>> sets = rig.node.cache(
                "cache",
                KeyCodec.of(String.class),
                Codec.of(
                        "set",
                        set -> String.join(",", set).getBytes(UTF_8),
                        bytes -> new LinkedHashSet<>(List.of(new String(bytes, UTF_8).split(",")))));
        sets.get("k", key -> new LinkedHashSet<>(List.of("a", "b")));

        keepReading(() -> sets.get("k", key -> new LinkedHashSet<>(List.of("b", "a"))));

        assertThat(outcomes()).containsOnlyKeys("same");
    }

    @Test
    void aPutThatIsNotWhatTheLoaderReturnsIsReplacedWithoutAlarm() {
        rig.database.put("k", "9.50");
        cache.put("k", "9.5");

        keepReading(this::get);

        assertThat(outcomes()).containsOnlyKeys("put", "same").containsEntry("put", 1);
        assertThat(found()).isEmpty();
        assertThat(get()).isEqualTo("9.50");
    }

    @Test
    void soIsWhatAnotherNodeBuiltFromOne() {
        FreshetCache<String, String> parts = rig.open("parts");
        Function<String, String> build = key -> "price " + parts.get(key, rig::load);
        rig.database.put("k", "9.50");
        parts.put("k", "9.5");
        rig.cache.get("k", build);
        assertThat(cache.read("k", build, null)).isEqualTo(new Read<>("price 9.5", Source.L2));

        keepReading(() -> cache.get("k", build));

        assertThat(outcomes()).containsOnlyKeys("put", "same");
        assertThat(cache.get("k", build)).isEqualTo("price 9.50");
    }

    @Test
    void aPutThatOnceEqualledALoadIsJudgedLikeOne() {
        cache.put("k", "old");
        after(INTERVAL);
        get();
        rig.database.put("k", "new");

        keepReading(this::get);

        assertThat(found()).containsExactly("cache k");
    }

    @Test
    void anOutdatedPartIsSeenThroughAndRepairedWithTheWhole() {
        FreshetCache<String, String> parts = rig.open("parts");
        Runnable read = () -> cache.get("whole", key -> "of " + parts.get("k", rig::load));
        read.run();
        rig.database.put("k", "new");

        keepReading(read);

        assertThat(found()).containsExactly("cache whole");
        assertThat(cache.get("whole")).isEqualTo("of new");
    }

    @Test
    void aValueBuiltFromAReadWithoutALoaderIsNotJudged() {
        FreshetCache<String, String> parts = rig.open("parts");
        Runnable read = () -> cache.get("whole", key -> "of " + parts.get("k"));
        read.run();
        parts.get("k", rig::load);

        keepReading(read);

        assertThat(outcomes()).containsOnlyKeys("skipped");
    }

    @Test
    void aFailedReloadIsNoFindingAndReachesNobody() {
        suspect();

        keepReading(() -> assertThat(cache.get("k", key -> {
                    throw new AssertionError("the loader fails");
                }))
                .isEqualTo("old"));

        assertThat(outcomes()).containsOnlyKeys("failed");
    }

    @Test
    void findingsAreBoundedAndAKeyStaysTextInTheLog() {
        Findings findings = new Findings(rig.now::get);
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream err = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            for (int i = 0; i < 150; i++) {
                findings.add("noisy", "{}\r\u001b\"" + i);
            }
            rig.pass(Duration.ofMinutes(1));
            findings.add("noisy", "later");
        } finally {
            System.setErr(err);
        }

        assertThat(findings.latestFirst()).hasSize(100);
        assertThat(findings.latestFirst().get(0).key()).isEqualTo("later");
        assertThat(findings.latestFirst().get(1).age()).hasMinutes(1);
        assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("noisy")))
                .hasSize(11)
                .first()
                .asString()
                .contains("\"{}\\u000d\\u001b\\u00220\"");
    }
}
