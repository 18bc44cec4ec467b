package io.freshet.fuzz;

import io.freshet.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Random inputs, with the awkward ones far more often than chance would have them. */
public final class Samples {

    /** What the encodings treat specially, and what an escape could be confused with. */
    private static final String AWKWARD = "\\\\,,\n\r\0nNE0? \u00e9\u0085\u2028\ufeff\ufffd";

    private static final long[] EDGES = {
        0, 1, -1, 127, 128, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE
    };

    private Samples() {}

    public static <T> T oneOf(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public static <T> List<T> listOf(Random random, int least, int most, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = random.nextInt(least, most + 1); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }

    public static long number(Random random) {
        return random.nextInt(4) == 0 ? EDGES[random.nextInt(EDGES.length)] : random.nextLong() >> random.nextInt(64);
    }

    public static byte[] bytes(Random random, int most) {
        byte[] bytes = new byte[random.nextInt(most + 1)];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Any Unicode. */
    public static String text(Random random) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(1 << random.nextInt(5)); left > 0; left--) {
            int any = random.nextInt(random.nextBoolean() ? 0x800 : Character.MAX_CODE_POINT + 1);
            boolean awkward = random.nextInt(3) > 0 || Character.getType(any) == Character.SURROGATE;
            text.appendCodePoint(awkward ? AWKWARD.charAt(random.nextInt(AWKWARD.length())) : any);
        }
        return text.toString();
    }

    /** A string that is not Unicode. */
    public static String withLoneSurrogate(Random random) {
        return text(random)
                + (char) random.nextInt(Character.MIN_SURROGATE, Character.MAX_SURROGATE + 1)
                + text(random);
    }

    public static List<String> keyParts(Random random) {
        return listOf(random, 0, 3, () -> random.nextInt(8) == 0 ? null : text(random));
    }

    /** In its text form. */
    public static String key(Random random) {
        return Keys.join(keyParts(random));
    }
}
