package io.freshet.log;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The CRC-32C that ends what Freshet stores. Damaged bytes often still parse, as another key, version or value, and
 * only this tells them apart.
 */
public final class Checksum {

    public static final int BYTES = Integer.BYTES;

    private final int skipFrom;
    private final int skipTo;

    /** Covers every byte before it, except those in this range. */
    public Checksum(int skipFrom, int skipTo) {
        this.skipFrom = skipFrom;
        this.skipTo = skipTo;
    }

    /** Writes it over the last four bytes, and returns the same array. */
    public byte[] seal(byte[] bytes) {
        return ByteBuffer.wrap(bytes).putInt(bytes.length - BYTES, of(bytes)).array();
    }

    public boolean holdsFor(byte[] bytes) {
        return bytes.length >= skipTo + BYTES && ByteBuffer.wrap(bytes).getInt(bytes.length - BYTES) == of(bytes);
    }

    private int of(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, skipFrom);
        crc.update(bytes, skipTo, bytes.length - BYTES - skipTo);
        return (int) crc.getValue();
    }
}
