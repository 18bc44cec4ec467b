package io.freshet.redis;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the primaries. For one thread at a time. */
interface Topology extends AutoCloseable {

    /**
     * Returns the primary of each bucket that has one, or throws if nobody can tell.
     *
     * @param doubted whether the last answer has not worked out, so that another server's view is worth having
     */
    Map<Integer, Address> primaries(boolean doubted);

    @Override
    default void close() {}

    static Map<Integer, Address> allAt(Address primary) {
        return IntStream.range(0, RedisKeys.BUCKETS)
                .boxed()
                .collect(Collectors.toMap(bucket -> bucket, bucket -> primary));
    }
}
