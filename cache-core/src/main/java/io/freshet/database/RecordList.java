package io.freshet.database;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Records as one column's bytes: each after its length. */
final class RecordList {
    private RecordList() {}

    static byte[] join(List<byte[]> records) {
        ByteBuffer out = ByteBuffer.allocate(records.stream()
                .mapToInt(record -> Integer.BYTES + record.length)
                .sum());
        records.forEach(record -> out.putInt(record.length).put(record));
        return out.array();
    }

    /** Leaves out a damaged end. */
    static List<byte[]> split(byte[] joined) {
        List<byte[]> records = new ArrayList<>();
        ByteBuffer in = ByteBuffer.wrap(joined);
        while (in.remaining() >= Integer.BYTES) {
            int length = in.getInt();
            if (length < 0 || length > in.remaining()) {
                break;
            }
            byte[] record = new byte[length];
            in.get(record);
            records.add(record);
        }
        return records;
    }
}
