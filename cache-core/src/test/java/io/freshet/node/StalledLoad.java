package io.freshet.node;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.freshet.runtime.Waits;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** A reader whose loader has read its value and then stalls until it is resumed. */
final class StalledLoad {

    private final CountDownLatch resumed = new CountDownLatch(1);
    private final FutureTask<String> reader;

    StalledLoad(Rig rig, String key) {
        this(rig, key, () -> rig.load(key), () -> {});
    }

    StalledLoad(Rig rig, String key, Supplier<String> beforeStall, Runnable afterStall) {
        reader = Rig.untilBlocked(() -> rig.cache.get(key, same -> {
            String value = beforeStall.get();
            Waits.upTo(0, nanos -> resumed.await(1, MINUTES));
            afterStall.run();
            return value;
        }));
    }

    String resume() throws Exception {
        resumed.countDown();
        return reader.get();
    }
}
