package io.freshet;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Text, as UTF-8. */
enum TextCodec implements Codec<String> {
    INSTANCE;

    /** The string and its array's header, without compressed references. */
    private static final int HEADER_BYTES = 48;

    private static final Class<?> WIDE = storageOf("\u0100");

    @Override
    public String shape() {
        return "text";
    }

    @Override
    public byte[] encode(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        // UTF-8 turns half of a surrogate pair into '?'.
        if (!text.equals(decode(bytes))) {
            throw new UnstorableValueException("the text holds half of a surrogate pair");
        }
        return bytes;
    }

    @Override
    public String decode(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    @Override
    public boolean isImmutable(String text) {
        return true;
    }

    @Override
    public long heapBytes(String text, int encodedBytes) {
        long characters = (storageOf(text) == WIDE ? 2L : 1L) * text.length();
        return HEADER_BYTES + ((characters + 15) & -16);
    }

    /** Tells one byte a character from two without a scan. On a JDK where it does not, all text counts as wide. */
    private static Class<?> storageOf(String text) {
        return text.chars().spliterator().getClass();
    }
}
