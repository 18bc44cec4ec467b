package io.freshet.redis;

import static io.freshet.redis.Client.HOUR;
import static io.freshet.redis.Client.SHELF;
import static io.freshet.redis.Client.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.shared.Entry;
import io.freshet.shared.Shelf;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

/** The scripts that lengthen an entry's life: extend and keep. */
class LifeScriptsTest extends OnOwnRedis {

    private static final Offset<Long> ROUGHLY = Offset.offset(HOUR / 10);
    private static final byte[] NAME = Client.place("k").key();

    private Entry stored() {
        return b.read("k", null).entry();
    }

    @Test
    void anExtensionChangesOnlyTheExpiryAndTheKeyLingersAfterIt() {
        a.fill("k", entry(5, HOUR, 9 * HOUR));

        assertThat(a.extend("k", 3 * HOUR)).isEqualTo(3 * HOUR);

        assertThat(stored().ttlMillis()).isCloseTo(3 * HOUR, ROUGHLY);
        assertThat(stored().maxTtlMillis()).isCloseTo(9 * HOUR, ROUGHLY);
        assertThat(stored())
                .usingRecursiveComparison()
                .ignoringFields("ttlMillis", "maxTtlMillis")
                .isEqualTo(entry(5));
        assertThat(admin.pttl(NAME)).isCloseTo(3 * HOUR + SHELF.lingerMillis(), ROUGHLY);
    }

    @Test
    void anExtensionStopsAtTheMaximum() {
        a.fill("k", entry(5, HOUR, 2 * HOUR));

        assertThat(a.extend("k", 9 * HOUR)).isCloseTo(2 * HOUR, ROUGHLY);

        assertThat(stored()).matches(entry -> entry.ttlMillis() == entry.maxTtlMillis());
        assertThat(admin.pttl(NAME)).isCloseTo(2 * HOUR + SHELF.lingerMillis(), ROUGHLY);
    }

    @Test
    void anExtensionNeitherRepeatsAnothersNorShortens() {
        a.fill("k", entry(5, HOUR, 9 * HOUR));
        a.extend("k", 3 * HOUR);
        byte[] before = admin.get(NAME);

        assertThat(b.extend("k", 3 * HOUR + 1000)).isCloseTo(3 * HOUR, ROUGHLY);
        assertThat(b.extend("k", HOUR)).isCloseTo(3 * HOUR, ROUGHLY);

        assertThat(admin.get(NAME)).isEqualTo(before);
    }

    @Test
    void whatIsMissingExpiredOrOfAnotherFingerprintIsNotExtended() {
        assertThat(a.extend("k", HOUR)).isZero();
        assertThat(admin.dbsize()).isZero();

        a.fill("k", entry(5, -HOUR, 9 * HOUR));
        assertThat(a.extend("k", HOUR)).isZero();
        assertThat(stored().ttlMillis()).isNegative();

        a.fill("k", entry(5, HOUR, 9 * HOUR));
        Shelf other = new Shelf(SHELF.logId(), SHELF.cache(), 7, 0);
        assertThat(a.entries.extend(other, "k", 3 * HOUR).join()).isZero();
        assertThat(stored().ttlMillis()).isCloseTo(HOUR, ROUGHLY);
    }

    @Test
    void aKeptEntryKeepsItsAsOfAndTakesTheLongerLife() {
        a.keep("k", entry(5), 0);
        mark("k", 5, 20);

        b.keep("k", entry(9, 3 * HOUR, 3 * HOUR), 5);
        b.keep("k", entry(20, 2 * HOUR, 2 * HOUR), 5);

        assertThat(stored().asOf()).isEqualTo(5);
        assertThat(stored().ttlMillis()).isCloseTo(3 * HOUR, ROUGHLY);
        assertThat(admin.pttl(NAME)).isCloseTo(3 * HOUR, ROUGHLY);
    }

    @Test
    void anEntryThatIsOutdatedOrFromBeforeTheMarkIsNotKept() {
        a.keep("k", entry(5), 0);

        a.keep("k", entry(7), 6);
        assertThat(stored().asOf()).isEqualTo(7);

        mark("k", 8, 9);
        a.keep("k", entry(9), 0);
        assertThat(stored().asOf()).isEqualTo(9);
    }

    @Test
    void nothingIsKeptBehindTheSweeper() {
        mark("k", 1, 6);

        a.keep("k", entry(5), 0);

        assertThat(stored()).isNull();
    }
}
