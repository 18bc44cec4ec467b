package io.freshet.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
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
                    + "0000000000000000" + "0000000163" + "00" + "384e47c1");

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
    void aTruncatedRecordIsSkipped() {
        for (int length = 0; length < FORMAT_1.length; length++) {
            assertThat(RoundFormat.decode(Arrays.copyOf(FORMAT_1, length), 7)).isNull();
        }
    }

    @Test
    void anIntactRecordThatCannotBeReadIsAGap() {
        byte[] longer = RoundFormat.RECORD_CHECKSUM.seal(Arrays.copyOf(FORMAT_1, FORMAT_1.length + 1));

        assertThat(RoundFormat.decode(longer, 7)).isEqualTo(Round.unreadable(7, 12));
    }
}
