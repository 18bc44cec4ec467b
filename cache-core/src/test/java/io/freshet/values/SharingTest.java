package io.freshet.values;

import static io.freshet.values.Nodes.cold;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import io.freshet.values.Nodes.Declared;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Only a value in which nothing can change may be shared; every other is copied. */
@SuppressWarnings("JavaUtilDate")
class SharingTest {

    record Box(Object held) {}

    record Point(int x, String label) {}

    static class Fixed {
        final String name = "a";
    }

    static final class Counting extends Fixed {
        int count;
    }

    static final class Loop {
        final List<Object> held;

        Loop(Object other) {
            held = List.of(this, other);
        }
    }

    static Stream<Object> immutable() {
        return Stream.of(
                "a",
                1L,
                BigDecimal.ONE,
                DayOfWeek.MONDAY,
                ZonedDateTime.parse("2026-01-01T00:00Z[UTC]"),
                new Point(1, null),
                new Fixed(),
                Optional.of(new Fixed()),
                List.of(new Point(1, "a")),
                Stream.of("a", null).toList(),
                Set.of(1, 2),
                Map.of("a", List.of(1)),
                Collections.emptyList(),
                new Loop("a"));
    }

    static Stream<Object> mutable() {
        return Stream.of(
                new byte[0],
                new Date(0),
                new AtomicLong(),
                new Counting(),
                new ArrayList<>(),
                Arrays.asList("a"),
                Collections.unmodifiableList(new ArrayList<>()),
                Optional.of(new Counting()),
                List.of("a", new Date(0)),
                Map.of("a", new String[0]),
                Map.of(new Date(0), "a"),
                new Loop(new Counting()),
                new Thread(() -> {}));
    }

    @ParameterizedTest
    @MethodSource("immutable")
    void isShared(Object value) {
        assertThat(cold(value.getClass()).isImmutable(value)).isTrue();
        assertThat(cold(Box.class).isImmutable(new Box(value))).isTrue();
    }

    @ParameterizedTest
    @MethodSource("mutable")
    void isNotShared(Object value) {
        assertThat(cold(value.getClass()).isImmutable(value)).isFalse();
        assertThat(cold(Box.class).isImmutable(new Box(value))).isFalse();
    }

    @Test
    void anOpenClassIsJudgedByTheValue() {
        Codec<Object> codec = cold(new Declared<List<Fixed>>() {}.type());
        assertThat(codec.isImmutable(List.of(new Fixed()))).isTrue();
        assertThat(codec.isImmutable(List.of(new Fixed(), new Counting()))).isFalse();
    }

    @Test
    void aChainOfAnyLengthIsJudged() {
        Box box = new Box("end");
        for (int i = 0; i < 100_000; i++) {
            box = new Box(box);
        }
        assertThat(cold(Box.class).isImmutable(box)).isTrue();
    }

    @Test
    @SuppressWarnings("unchecked")
    void aCallersChangesReachNoLaterCopy() {
        Codec<Object> codec = cold(new Declared<List<byte[]>>() {}.type());
        List<byte[]> loaded = new ArrayList<>(List.of(new byte[] {1}));
        byte[] stored = codec.encode(loaded);

        loaded.get(0)[0] = 2;
        List<byte[]> hit = (List<byte[]>) codec.decode(stored);
        hit.get(0)[0] = 3;
        hit.clear();

        assertThat((List<byte[]>) codec.decode(stored)).containsExactly(new byte[] {1});
    }

    @Test
    void threadsShareACodec() throws Exception {
        Codec<Object> codec = cold(Box.class);
        List<Callable<Boolean>> jobs = IntStream.range(0, 64)
                .<Callable<Boolean>>mapToObj(job -> () -> IntStream.range(0, 2_000)
                        .mapToObj(i -> new Box(List.of(new Point(i, "job " + job))))
                        .allMatch(box -> codec.decode(codec.encode(box)).equals(box)))
                .toList();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Boolean> result : threads.invokeAll(jobs)) {
                assertThat(result.get()).isTrue();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
