package io.freshet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Turns valid bytes into garbage that still gets a decoder some way. */
public final class Damage {

    /** Huge and negative sizes: big-endian, little-endian, and of variable length as Kryo writes numbers and text. */
    private static final List<byte[]> SIZES = Stream.of(
                    "7fffffff",
                    "ffffffff",
                    "05f5e100",
                    "000fffff",
                    "ffffff7f",
                    "00001000",
                    "ffffffff07",
                    "ffffffff0f",
                    "80c2d72f",
                    "c0c2d72f",
                    "ffff7f")
            .map(HexFormat.of()::parseHex)
            .toList();

    private Damage() {}

    /** Returns other bytes, after one to three changes. */
    public static byte[] to(byte[] valid, Random random) {
        byte[] damaged = valid;
        for (int left = random.nextInt(1, 4); left > 0 || Arrays.equals(damaged, valid); left--) {
            damaged = change(damaged, random);
        }
        return damaged;
    }

    public static String to(String valid, Random random) {
        return new String(to(valid.getBytes(UTF_8), random), UTF_8);
    }

    private static byte[] change(byte[] bytes, Random random) {
        if (bytes.length == 0) {
            return Samples.bytes(random, 64);
        }
        int at = random.nextInt(bytes.length);
        int from = random.nextInt(bytes.length);
        byte[] piece = Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + random.nextInt(1, 16)));
        byte[] size = Samples.oneOf(random, SIZES);
        return switch (random.nextInt(12)) {
            case 0, 1, 2 -> splice(bytes, at, 1, new byte[] {(byte) (bytes[at] ^ (1 << random.nextInt(8)))}, 1);
            case 3 -> splice(bytes, at, 1, new byte[] {(byte) random.nextInt(128)}, 1);
            case 4 -> Arrays.copyOf(bytes, at);
            case 5 -> splice(bytes, at, piece.length, piece, 0);
            case 6 -> splice(bytes, at, random.nextBoolean() ? piece.length : 0, piece, 1);
            case 7 -> splice(bytes, at, size.length, size, 1);
            case 8 -> splice(bytes, at, 1, size, 1);
            // A repeated header nests deeply.
            case 9 -> splice(bytes, from, 0, piece, 1 << random.nextInt(11));
            case 10 -> splice(bytes, at, bytes.length, Samples.bytes(random, 64), 1);
            default -> Samples.bytes(random, 2 * bytes.length);
        };
    }

    private static byte[] splice(byte[] bytes, int at, int removed, byte[] inserted, int times) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, at);
        for (int i = 0; i < times; i++) {
            out.writeBytes(inserted);
        }
        int rest = Math.min(bytes.length, at + removed);
        out.write(bytes, rest, bytes.length - rest);
        return out.toByteArray();
    }
}
