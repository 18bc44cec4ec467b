package io.freshet.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class EntryFormatTest {
    /** Spelt out from the documented layout. Every later release must still read it. */
    private static final byte[] FORMAT_1 = HexFormat.of()
            .parseHex("01" + "000000000000000c" + "ffffffffffffffff" + "0000000000000164" + "00000000000001c8" + "01"
                    + "00000003" + "610a62" + "2a" + "5b111ace");

    private static final Entry ENTRY =
            new Entry(12, -1, 100, 200, List.of("a", "b"), new Content(Content.Kind.VALUE, new byte[] {42}));

    @Test
    void format1IsWrittenAndRead() {
        assertThat(EntryFormat.encode(ENTRY, 256)).isEqualTo(FORMAT_1);
        assertThat(EntryFormat.decode(FORMAT_1, 256)).usingRecursiveComparison().isEqualTo(ENTRY);
    }

    @Test
    void theKindTellsOfAPut() {
        Entry put = new Entry(12, -1, 100, 200, ENTRY.tags(), ENTRY.content().restingOnPut());
        byte[] expected = FORMAT_1.clone();
        expected[33] = 65;
        EntryFormat.CHECKSUM.seal(expected);

        assertThat(EntryFormat.encode(put, 256)).isEqualTo(expected);
        assertThat(EntryFormat.decode(expected, 256)).usingRecursiveComparison().isEqualTo(put);
    }

    @Test
    void aTruncatedEntryIsAMiss() {
        for (int length = 0; length < FORMAT_1.length; length++) {
            assertThat(EntryFormat.decode(Arrays.copyOf(FORMAT_1, length), 0)).isNull();
        }
    }
}
