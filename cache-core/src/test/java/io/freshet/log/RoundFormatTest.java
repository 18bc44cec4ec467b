package io.freshet.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RoundFormatTest {

    private static final Round ROUND = new Round(
            7,
            12,
            10,
            9,
            new Clears(2, Map.of("c", 5L)),
            List.of(new OutboxRow(-1, "p", List.of("1", "", "é")), new OutboxRow(0, "c", null)));

    /** Spelt out from the documented layout. Every later release must still read it. */
    private static final byte[] FORMAT_1 = HexFormat.of()
            .parseHex("01" + "0000000000000007" + "000000000000000c" + "000000000000000a" + "0000000000000009"
                    + "0000000000000002" + "00000001" + "0000000163" + "0000000000000005"
                    + "00000002" + "ffffffffffffffff" + "0000000170" + "01" + "00000005310a0ac3a9"
                    + "0000000000000000" + "0000000163" + "00");

    @Test
    void format1IsWrittenAndRead() {
        assertThat(RoundFormat.encode(ROUND)).isEqualTo(FORMAT_1);
        assertThat(RoundFormat.decode(FORMAT_1, 7)).isEqualTo(ROUND);
    }

    @Test
    void aRecordOfAnotherLogIsSkipped() {
        assertThat(RoundFormat.decode(FORMAT_1, 8)).isNull();
    }

    @Test
    void aTruncatedRecordIsSkippedOrAGap() {
        for (int length = 0; length < FORMAT_1.length; length++) {
            assertThat(RoundFormat.decode(Arrays.copyOf(FORMAT_1, length), 7))
                    .isEqualTo(length < 17 ? null : Round.unreadable(7, 12));
        }
    }

    @Test
    void damageNeverThrows() {
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            byte[] damaged = FORMAT_1.clone();
            random.ints(3, 17, damaged.length).forEach(at -> damaged[at] = (byte) random.nextInt());

            assertThat(RoundFormat.decode(damaged, 7).version()).isEqualTo(12);
        }
    }
}
