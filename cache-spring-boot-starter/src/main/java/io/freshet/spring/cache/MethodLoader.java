package io.freshet.spring.cache;

import io.freshet.node.Fill;
import io.freshet.node.LoadFrame;
import io.freshet.node.Loader;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A loader that calls an annotated method, and so must know whether it is on one of Freshet's threads. */
@FunctionalInterface
interface MethodLoader extends Loader<Object, Stored> {
    CompletableFuture<Map<Object, Fill<Stored>>> load(Set<Object> keys, LoadFrame frame, boolean elsewhere)
            throws Throwable;

    @Override
    default CompletableFuture<Map<Object, Fill<Stored>>> load(Set<Object> keys, LoadFrame frame) throws Throwable {
        return load(keys, frame, false);
    }

    @Override
    default CompletableFuture<Map<Object, Fill<Stored>>> loadElsewhere(Set<Object> keys, LoadFrame frame)
            throws Throwable {
        return load(keys, frame, true);
    }
}
