package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.log.OutboxRow;
import io.freshet.values.DefaultCodecs;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ValuesTest {

    private final Rig rig = new Rig();

    private <V> FreshetCache<String, V> open(Codec<V> codec) {
        return rig.node.cache("values", KeyCodec.of(String.class), codec);
    }

    @Test
    void textThatUtf8WouldChangeIsNotCached() {
        assertThat(rig.cache.get("k", key -> "half \ud83d")).isEqualTo("half \ud83d");
        assertThat(rig.coldOpening().get("k")).isNull();
    }

    @Test
    void aCallerCannotChangeWhatTheNextOneGets() {
        FreshetCache<String, StringBuilder> cache = open(Codec.of(
                "builder",
                text -> text.toString().getBytes(UTF_8),
                bytes -> new StringBuilder(new String(bytes, UTF_8))));

        cache.get("k", key -> new StringBuilder("original")).append(" changed on a miss");
        cache.get("k").append(" changed on a hit");

        assertThat(cache.get("k")).hasToString("original");
    }

    @Test
    void aValueThatDoesNotSurviveItsCodecIsReturnedButNotCached() {
        FreshetCache<String, String> cache = open(Codec.of("broken", text -> new byte[0], bytes -> {
            throw new IllegalStateException();
        }));

        assertThat(cache.get("k", key -> "value")).isEqualTo("value");
        assertThat(cache.read("k", key -> "value", null).source()).isEqualTo(DATABASE);
    }

    static final class Account {
        transient String password;
    }

    @Test
    @SuppressWarnings("unchecked")
    void whatATransientFieldHoldsStaysOutOfRedis() {
        FreshetCache<String, Account> accounts =
                open((Codec<Account>) new DefaultCodecs(getClass().getClassLoader()).of(Account.class));
        Account withSecret = new Account();
        withSecret.password = "secret";

        accounts.get("with", key -> withSecret);
        accounts.get("without", key -> new Account());

        assertThat(accounts.get("with").password).isEqualTo("secret");
        assertThat(rig.redis.entries.keySet()).singleElement().asString().endsWith("without");
    }

    @Test
    void anOversizedValueIsReturnedButNotCached() {
        String large = "x".repeat(4 * 1024 * 1024);
        rig.database.putAll(Map.of("fits", large, "too large", large + "x"));
        rig.read("fits");
        rig.read("too large");

        assertThat(rig.read("fits").source()).isEqualTo(L1);
        assertThat(rig.read("too large")).isEqualTo(new Read<>(large + "x", DATABASE));
    }

    @Test
    void everySpellingOfAKeyIsOneEntry() {
        FreshetCache<BigDecimal, String> cache = rig.node.cache("prices", KeyCodec.of(BigDecimal.class), Codec.text());
        cache.get(new BigDecimal("1.50"), key -> "old");
        assertThat(cache.read(new BigDecimal("1.500"), key -> "", null)).isEqualTo(new Read<>("old", L1));

        rig.outbox.add(new OutboxRow(0, "prices", List.of("not a number", "1.5")));
        rig.publish();

        assertThat(cache.get(new BigDecimal("1.50"))).isNull();
    }

    @Test
    void badNamesKeysAndBatchesAreRefusedAndWriteNothing() {
        assertThatIllegalArgumentException().isThrownBy(() -> rig.open(""));
        assertThatIllegalArgumentException().isThrownBy(() -> rig.open("line\nbreak"));
        assertThatIllegalArgumentException().isThrownBy(() -> rig.open("é".repeat(65)));
        assertThatIllegalArgumentException().isThrownBy(() -> rig.open("#tags"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.cache.invalidateAll(List.of("fine", "x".repeat(5000))));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.cache.readAll(Collections.nCopies(10_001, "k"), keys -> Map.of(), null));

        assertThat(rig.outbox).isEmpty();
    }

    @Test
    void anL1HitAllocatesNothing() throws Exception {
        Function<String, String> loader = key -> "value";
        rig.cache.get("k", loader);
        // With a load running elsewhere, a hit has more to check.
        StalledLoad elsewhere = new StalledLoad(rig, "other");
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int hits = 200_000;

        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < hits; i++) {
            rig.cache.get("k", loader);
        }
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(allocated / hits).isZero();
        elsewhere.resume();
    }
}
