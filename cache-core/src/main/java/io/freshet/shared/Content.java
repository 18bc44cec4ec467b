package io.freshet.shared;

/**
 * What an entry says of its key.
 *
 * @param restsOnPut whether it was put, or built from a value that was, and so need not be what a loader returns
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too hot to copy.
public record Content(Kind kind, byte[] bytes, boolean restsOnPut) {
    public static final Content NONE = new Content(Kind.NONE, new byte[0]);

    /** Stored by their order. */
    public enum Kind {
        /** The key does not exist. */
        NONE,
        VALUE,
        /** A value that stands for a key that does not exist, such as an empty {@code Optional}. */
        ABSENCE,
        COMPRESSED
    }

    public Content(Kind kind, byte[] bytes) {
        this(kind, bytes, false);
    }

    public Content restingOnPut() {
        return new Content(kind, bytes, true);
    }

    public boolean isAbsent() {
        return kind == Kind.NONE || kind == Kind.ABSENCE;
    }
}
