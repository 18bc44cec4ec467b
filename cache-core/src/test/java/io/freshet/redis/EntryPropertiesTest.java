package io.freshet.redis;

import static io.freshet.fuzz.Allocation.inProportionTo;
import static io.freshet.fuzz.Samples.bytes;
import static io.freshet.fuzz.Samples.key;
import static io.freshet.fuzz.Samples.listOf;
import static io.freshet.fuzz.Samples.number;
import static io.freshet.fuzz.Samples.oneOf;
import static io.freshet.fuzz.Seeds.forAll;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.fuzz.Damage;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.Mark;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EntryPropertiesTest {

    private static Entry entry(Random random) {
        // A tag is never empty.
        List<String> tags = listOf(random, 0, 3, () -> "t" + key(random));
        Content content = new Content(oneOf(random, List.of(Content.Kind.values())), bytes(random, 40));
        return new Entry(number(random), number(random), number(random), number(random), tags, content);
    }

    private static List<Object> allButItsLife(Entry entry) {
        Content content = entry.content();
        return List.of(
                entry.asOf(), entry.fingerprint(), entry.tags(), content.kind(), ByteBuffer.wrap(content.bytes()));
    }

    @Test
    void anEntryComesBackWithWhatIsLeftOfItsLife() {
        forAll(3000, random -> {
            Entry entry = entry(random);
            long written = random.nextLong(1L << 42);
            long age = random.nextInt(1_000_000);

            Entry read = EntryFormat.decode(EntryFormat.encode(entry, written), written + age);

            assertThat(allButItsLife(read)).isEqualTo(allButItsLife(entry));
            assertThat(read.ttlMillis()).isEqualTo(entry.ttlMillis() - age);
            assertThat(read.maxTtlMillis()).isEqualTo(entry.maxTtlMillis() - age);
        });
    }

    @Test
    void aDamagedEntryIsAMissUnlessOnlyItsLifeHasChanged() {
        forAll(10_000, random -> {
            Entry entry = entry(random);
            byte[] damaged = Damage.to(EntryFormat.encode(entry, 0), random);

            Entry read = inProportionTo(damaged.length, () -> EntryFormat.decode(damaged, 0));

            assertThat(read == null ? null : allButItsLife(read)).isIn(null, allButItsLife(entry));
        });
    }

    @Test
    void aMalformedEntryIsReadCheaply() {
        forAll(10_000, random -> {
            byte[] damaged = Damage.to(EntryFormat.encode(entry(random), 0), random);
            byte[] malformed = EntryFormat.CHECKSUM.seal(Arrays.copyOf(damaged, Math.max(damaged.length, 40)));

            Entry read = inProportionTo(malformed.length, () -> EntryFormat.decode(malformed, 0));

            assertThat(read == null ? 0 : read.content().bytes().length).isLessThan(malformed.length);
        });
    }

    @Test
    void aMarkComesBackAndRandomBytesAreNone() {
        forAll(3000, random -> {
            long through = random.nextLong(1L << random.nextInt(44));
            long since = random.nextLong(through + 1);
            byte[] bytes =
                    ByteBuffer.allocate(16).putLong(since).putLong(through).array();
            assertThat(EntryFormat.decodeMark(bytes)).isEqualTo(new Mark(since, through));

            random.nextBytes(bytes);
            assertThat(EntryFormat.decodeMark(bytes)).isNull();
        });
    }
}
