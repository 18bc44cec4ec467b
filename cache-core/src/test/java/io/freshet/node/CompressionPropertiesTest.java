package io.freshet.node;

import static io.freshet.fuzz.Allocation.inProportionTo;
import static io.freshet.fuzz.Samples.bytes;
import static io.freshet.fuzz.Samples.listOf;
import static io.freshet.fuzz.Seeds.forAll;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.fuzz.Damage;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CompressionPropertiesTest {

    private static final int LIMIT = 4 << 20;

    private static byte[] repetitive(Random random) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (byte[] piece : listOf(random, 0, 6, () -> bytes(random, 30))) {
            listOf(random, 1, 40, () -> piece).forEach(out::writeBytes);
        }
        return out.toByteArray();
    }

    @Test
    void bytesComeBack() {
        forAll(1000, random -> {
            byte[] bytes = repetitive(random);

            assertThat(Compression.decompress(Compression.compress(bytes), bytes.length))
                    .isEqualTo(bytes);
        });
    }

    @Test
    void aDamagedBlockIsRefusedOrAsLongAsItClaims() {
        forAll(5000, random -> {
            byte[] damaged = Damage.to(Compression.compress(repetitive(random)), random);

            byte[] read = inProportionTo(
                    damaged.length, RuntimeException.class, () -> Compression.decompress(damaged, LIMIT));

            if (read != null) {
                assertThat(read)
                        .hasSize(ByteBuffer.wrap(damaged)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .getInt());
            }
        });
    }

    @Test
    void aGreaterLengthIsRefusedCheaply() {
        forAll(500, random -> {
            byte[] bytes = repetitive(random);
            byte[] forged = Compression.compress(bytes);
            int length = bytes.length + 1 + random.nextInt(1 << random.nextInt(22));
            ByteBuffer.wrap(forged).order(ByteOrder.LITTLE_ENDIAN).putInt(length);

            assertThat(inProportionTo(
                            forged.length, RuntimeException.class, () -> Compression.decompress(forged, LIMIT)))
                    .isNull();
        });
    }

    @Test
    void aBombIsUnpackedUpToTheLimitAndNotAtAllBeyondIt() {
        byte[] zeros = new byte[LIMIT];
        byte[] bomb = Compression.compress(zeros);

        assertThat(Compression.decompress(bomb, LIMIT)).isEqualTo(zeros);
        assertThat(inProportionTo(0, IllegalArgumentException.class, () -> Compression.decompress(bomb, LIMIT - 1)))
                .isNull();
    }
}
