package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.fuzz.Samples.bytes;
import static io.freshet.fuzz.Samples.key;
import static io.freshet.fuzz.Samples.listOf;
import static io.freshet.fuzz.Samples.number;
import static io.freshet.fuzz.Samples.oneOf;
import static io.freshet.fuzz.Seeds.forAll;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.fuzz.Damage;
import io.freshet.log.CacheNames;
import io.freshet.log.KeyLines;
import io.freshet.log.OutboxRow;
import io.freshet.log.RoundFormat;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.values.DefaultCodecs;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** What garbage on the log and in Redis means for a node's callers. */
class GarbageTest {

    private final Rig rig = new Rig();

    private void assertCurrentAndCaching(String value) {
        assertThat(rig.node.freshness().degraded()).isFalse();
        assertThat(rig.get("k")).isEqualTo(value);
        assertThat(rig.read("k")).isEqualTo(new Read<>(value, L1));
    }

    @Test
    void aDamagedRecordLosesNoInvalidationAndProvesNoFreshness() {
        forAll(1000, random -> {
            rig.get("k");
            String value = "v" + random.nextLong();
            rig.writeElsewhere("k", value);
            rig.pass(Rig.BOUND);
            rig.probe();

            rig.deliver(Damage.to(RoundFormat.encode(rig.publishUnseen()), random));

            assertThat(rig.node.freshness().degraded()).isTrue();
            rig.catchUp();
            assertCurrentAndCaching(value);
            assertThat(rig.retired).isFalse();
        });
    }

    /** Anyone may write to the outbox. */
    @Test
    void rowsOfAnyTextDoNotKeepTheRestOfTheirRoundFromBeingApplied() {
        rig.caches.put(
                "folded",
                Rig.settings().normaliser(text -> text.toLowerCase(Locale.ROOT)).build());
        rig.open("folded");
        rig.node.cache("dates", KeyCodec.of(LocalDate.class), Codec.text());
        List<String> caches =
                List.of("cache", "folded", "dates", "", CacheNames.TAGS, CacheNames.BARRIERS, CacheNames.STREAM);
        forAll(400, random -> {
            rig.get("k");
            rig.outbox.addAll(listOf(
                    random,
                    1,
                    3,
                    () -> new OutboxRow(
                            number(random), oneOf(random, caches), KeyLines.split(Damage.to(key(random), random)))));
            String value = "v" + random.nextLong();
            rig.writeElsewhere("k", value);

            rig.catchUp();

            assertCurrentAndCaching(value);
            assertThat(rig.meters.get("freshet.gaps").functionCounter().count()).isZero();
        });
    }

    @Test
    @SuppressWarnings("unchecked")
    void anEntryThatTheCodecCannotReadIsAMissThatTheLoadReplaces() {
        Codec<LocalDate> codec = (Codec<LocalDate>) new DefaultCodecs(getClass().getClassLoader()).of(LocalDate.class);
        rig.caches.put("dates", Rig.settings().use(CacheSettings.Use.L2).build());
        FreshetCache<String, LocalDate> dates = rig.node.cache("dates", KeyCodec.of(String.class), codec);
        LocalDate date = LocalDate.of(2024, 2, 29);
        dates.get("k", key -> date);
        forAll(1000, random -> {
            // Too short or too long to be a date by chance.
            byte[] garbage = random.nextBoolean() ? bytes(random, 2) : Compression.compress(new byte[4096]);
            Content content = new Content(
                    oneOf(random, List.of(Content.Kind.VALUE, Content.Kind.ABSENCE, Content.Kind.COMPRESSED)),
                    garbage.length > 2 ? Damage.to(garbage, random) : garbage);
            rig.redis.entries.replaceAll(
                    (name, entry) -> new Entry(entry.asOf(), entry.fingerprint(), 60_000, 60_000, List.of(), content));

            assertThat(dates.read("k", key -> date, null)).isEqualTo(new Read<>(date, DATABASE));
            assertThat(dates.get("k")).isEqualTo(date);
        });
    }

    /** The checksum leaves these out. */
    @Test
    void noExpiryInAnEntryKeepsItsCopyPastTheTtl() {
        rig.database.put("k", "value");
        FreshetCache<String, String> cold = rig.coldOpening();
        forAll(500, random -> {
            rig.cache.reload("k", rig::load);
            rig.redis.entries.replaceAll((name, entry) -> new Entry(
                    entry.asOf(), entry.fingerprint(), number(random), number(random), List.of(), entry.content()));

            assertThat(cold.get("k")).isIn(null, "value");

            rig.redis.entries.clear();
            rig.pass(Rig.TTL.plus(Duration.ofSeconds(1)));
            rig.catchUp();
            assertThat(cold.get("k")).isNull();
        });
    }
}
