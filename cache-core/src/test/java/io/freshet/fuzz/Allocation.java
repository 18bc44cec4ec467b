package io.freshet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;

/** The heap that decoding may take: a fixed part, and a multiple of the input. */
public final class Allocation {

    private static final long FIXED_BYTES = 256 * 1024;
    private static final long PER_INPUT_BYTE = 256;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Allocation() {}

    /** Returns what the decoder did. One that is over the limit gets a second try, since the first may load classes. */
    public static <T> T inProportionTo(int inputBytes, Supplier<T> decoder) {
        long limit = FIXED_BYTES + PER_INPUT_BYTE * inputBytes;
        long before = THREADS.getCurrentThreadAllocatedBytes();
        T decoded = decoder.get();
        long between = THREADS.getCurrentThreadAllocatedBytes();
        if (between - before > limit) {
            decoded = decoder.get();
            assertThat(THREADS.getCurrentThreadAllocatedBytes() - between)
                    .as("bytes allocated for an input of %d", inputBytes)
                    .isLessThanOrEqualTo(limit);
        }
        return decoded;
    }

    /** The same for a decoder that may refuse with the given exception, which yields null. */
    public static <T> T inProportionTo(int inputBytes, Class<? extends RuntimeException> refusal, Supplier<T> decoder) {
        return inProportionTo(inputBytes, () -> {
            try {
                return decoder.get();
            } catch (RuntimeException e) {
                if (!refusal.isInstance(e)) {
                    throw e;
                }
                return null;
            }
        });
    }
}
