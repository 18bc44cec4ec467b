package io.freshet.log;

import static io.freshet.fuzz.Allocation.inProportionTo;
import static io.freshet.fuzz.Samples.key;
import static io.freshet.fuzz.Samples.listOf;
import static io.freshet.fuzz.Samples.number;
import static io.freshet.fuzz.Samples.text;
import static io.freshet.fuzz.Seeds.forAll;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.fuzz.Damage;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RecordPropertiesTest {

    private static Clears clears(Random random) {
        Map<String, Long> byCache = new HashMap<>();
        listOf(random, 0, 3, () -> text(random)).forEach(cache -> byCache.put(cache, number(random)));
        return new Clears(number(random), byCache);
    }

    private static Round round(Random random) {
        List<OutboxRow> rows = listOf(
                random,
                0,
                4,
                () -> new OutboxRow(
                        number(random),
                        text(random),
                        random.nextInt(4) == 0 ? null : listOf(random, 1, 4, () -> key(random))));
        long version = number(random);
        return new Round(
                random.nextLong(), version, number(random), Math.min(version, number(random)), clears(random), rows);
    }

    private static Set<String> caches(Random random) {
        return new HashSet<>(listOf(random, 0, 3, () -> text(random)));
    }

    /** With a checksum that holds, so that the parser behind it is reached. */
    private static byte[] resealed(Checksum checksum, byte[] bytes) {
        return checksum.seal(Arrays.copyOf(bytes, Math.max(bytes.length, 1 + Checksum.BYTES)));
    }

    @Test
    void aRoundComesBack() {
        forAll(3000, random -> {
            Round round = round(random);

            assertThat(RoundFormat.decode(RoundFormat.encode(round), round.logId()))
                    .isEqualTo(round);
        });
    }

    @Test
    void aDamagedRecordIsSkippedOrAGapAtItsOwnVersion() {
        forAll(10_000, random -> {
            Round round = round(random);
            byte[] damaged = Damage.to(RoundFormat.encode(round), random);

            assertThat(inProportionTo(damaged.length, () -> RoundFormat.decode(damaged, round.logId())))
                    .isIn(null, Round.unreadable(round.logId(), round.version()));
        });
    }

    @Test
    void aMalformedRecordIsReadCheaplyAndProvesNothingBeyondItsVersion() {
        forAll(10_000, random -> {
            Round round = round(random);
            byte[] malformed = resealed(RoundFormat.RECORD_CHECKSUM, Damage.to(RoundFormat.encode(round), random));

            Round read = inProportionTo(malformed.length, () -> RoundFormat.decode(malformed, round.logId()));

            assertThat(read == null || read.complete() <= read.version()).isTrue();
        });
    }

    @Test
    void theLargestRecordOfTheShortestKeysIsReadInProportion() {
        OutboxRow row = new OutboxRow(0, "c", Collections.nCopies(RoundFormat.MAX_BYTES / 2, "k"));
        byte[] record = RoundFormat.encode(new Round(7, 2, 1, 2, Clears.NONE, List.of(row)));

        assertThat(inProportionTo(record.length, () -> RoundFormat.decode(record, 7))
                        .rows())
                .containsExactly(row);
    }

    @Test
    void theCounterRowsClearsComeBack() {
        forAll(2000, random -> {
            Clears clears = clears(random);
            Set<String> provisional = caches(random);
            Set<String> read = new HashSet<>();

            assertThat(RoundFormat.decodeClears(RoundFormat.encodeClears(clears, provisional), read))
                    .isEqualTo(clears);
            assertThat(read).isEqualTo(provisional);
        });
    }

    @Test
    void damagedClearsAreRecognisedAndMalformedOnesReadCheaply() {
        forAll(5000, random -> {
            byte[] damaged = Damage.to(RoundFormat.encodeClears(clears(random), caches(random)), random);
            byte[] malformed = resealed(RoundFormat.CLEARS_CHECKSUM, damaged);

            assertThat(RoundFormat.decodeClears(damaged, new HashSet<>())).isNull();
            inProportionTo(malformed.length, () -> RoundFormat.decodeClears(malformed, new HashSet<>()));
        });
    }

    @Test
    void mergingNeverForgetsAClear() {
        forAll(20, random -> {
            Clears clears = Clears.NONE;
            Map<String, Long> last = new HashMap<>();
            for (long version = 1; version <= 10; version++) {
                List<String> caches = listOf(random, 0, 400, () -> "c" + random.nextInt(2 * Clears.MAX_CACHES));
                clears = clears.with(caches, version);
                for (String cache : caches) {
                    last.put(cache, version);
                }
            }
            Clears merged = Clears.NONE.merge(clears);

            assertThat(merged.byCache()).hasSizeLessThanOrEqualTo(Clears.MAX_CACHES);
            last.forEach((cache, version) -> assertThat(merged.of(cache)).isBetween(version, 10L));
        });
    }

    @Test
    void aStreamMarkComesBackAndAnyOtherTextIsReadCheaply() {
        forAll(3000, random -> {
            StreamMark mark = new StreamMark(
                    number(random), number(random), listOf(random, 1, 3, () -> Long.toHexString(random.nextLong())));
            String text = Damage.to(KeyLines.join(mark.toRow().keys()), random);

            assertThat(StreamMark.in(mark.toRow())).isEqualTo(mark);
            inProportionTo(
                    text.length(), () -> StreamMark.in(new OutboxRow(0, CacheNames.STREAM, KeyLines.split(text))));
        });
    }

    @Test
    void aVersionComesBackAndAnyOtherTextIsOneInRangeOrRefused() {
        forAll(3000, random -> {
            Version version = new Version(number(random), Math.floorMod(number(random), Version.UNREACHABLE + 1));
            String text = Damage.to(version.toString(), random);

            Version read = inProportionTo(text.length(), IllegalArgumentException.class, () -> Version.parse(text));

            assertThat(Version.parse(version.toString())).isEqualTo(version);
            assertThat(read == null ? 0 : read.number()).isBetween(0L, Version.UNREACHABLE);
        });
    }
}
