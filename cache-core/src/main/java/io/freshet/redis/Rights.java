package io.freshet.redis;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Arrays;

/** The commands that Freshet's user needs. Some run only inside scripts, where a refusal would go unseen. */
final class Rights {

    static final String ADVICE =
            "Give the user ~freshet:* +mget +getrange +set +setrange +pexpire +unlink +eval +evalsha +time, "
                    + "with +select for a database other than 0 and +cluster|slots on a cluster. "
                    + "A Sentinel's user needs +sentinel|get-master-addr-by-name.";

    static final String ADVICE_FOR_HINTS =
            "Give Redis's user &freshet:* +publish +subscribe, or set freshet.hints to false. "
                    + "Until then other nodes evict a few milliseconds later.";

    private Rights() {}

    /** Runs each command once, changing nothing. The keys must not exist, and are read together as a batch is. */
    static void exercise(RedisCommands<byte[], byte[]> redis, byte[][] unusedKeys) {
        byte[] key = unusedKeys[0];
        redis.mget(unusedKeys);
        redis.getrange(key, 0, 0);
        evenIfFull(() -> redis.set(key, key, SetArgs.Builder.xx()));
        evenIfFull(() -> redis.setrange(key, 0, new byte[0]));
        redis.pexpire(key, 1);
        // This script, so that no read needs a second round to teach it to a new primary.
        byte[][] noLock = new byte[BatchRead.LOCK_ARGUMENTS + 1][];
        Arrays.fill(noLock, BatchRead.NO_LOCK);
        redis.eval(Script.READ.source, ScriptOutputType.MULTI, new byte[][] {key}, noLock);
        redis.evalsha(Script.READ.digest, ScriptOutputType.MULTI, new byte[][] {key}, noLock);
    }

    /** Redis checks the right before its memory, and a full one still answers reads. */
    private static void evenIfFull(Runnable write) {
        try {
            write.run();
        } catch (RuntimeException e) {
            if (!Refusals.isFull(e)) {
                throw e;
            }
        }
    }
}
