package io.freshet;

/** Makes each type's codec once, so that a cache opened twice with it is one cache. */
final class StandardKeyCodecs {
    private static final ClassValue<KeyCodec<?>> BY_TYPE = new ClassValue<>() {
        @Override
        protected KeyCodec<?> computeValue(Class<?> type) {
            return type.isRecord() ? new RecordKeyCodec<>(type) : new ScalarKeyCodec<>(type);
        }
    };

    private StandardKeyCodecs() {}

    @SuppressWarnings("unchecked") // It was made for the type.
    static <K> KeyCodec<K> of(Class<K> type) {
        return (KeyCodec<K>) BY_TYPE.get(type);
    }
}
