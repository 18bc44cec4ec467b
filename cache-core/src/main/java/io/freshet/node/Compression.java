package io.freshet.node;

import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4DecompressorWithLength;
import net.jpountz.lz4.LZ4Factory;

/** LZ4 blocks, after their original length. The plain Java implementation, since the bytes come from Redis. */
final class Compression {
    private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();
    private static final LZ4CompressorWithLength COMPRESSOR = new LZ4CompressorWithLength(LZ4.fastCompressor());
    private static final LZ4DecompressorWithLength DECOMPRESSOR = new LZ4DecompressorWithLength(LZ4.safeDecompressor());

    private Compression() {}

    static byte[] compress(byte[] bytes) {
        return COMPRESSOR.compress(bytes);
    }

    /** Throws for bytes that are damaged, or that claim to be longer than the limit. */
    static byte[] decompress(byte[] compressed, long maxBytes) {
        int length = LZ4DecompressorWithLength.getDecompressedLength(compressed);
        if (length < 0 || length > maxBytes) {
            throw new IllegalArgumentException("The entry claims to hold " + length + " bytes");
        }
        return DECOMPRESSOR.decompress(compressed);
    }
}
