package io.freshet.redis;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;

/** The commands that Freshet's user needs. Some run only inside scripts, where a refusal would go unseen. */
final class Rights {

    static final String ADVICE = "Give the user ~freshet:* +mget +getrange +set +unlink +eval +evalsha +time, "
            + "with +select for a database other than 0 and +cluster|slots on a cluster. "
            + "A Sentinel's user needs +sentinel|get-master-addr-by-name.";

    private static final String NO_SCRIPT = "return 0";

    private Rights() {}

    /** Runs each command once, changing nothing. The keys must not exist, and are read together as a batch is. */
    static void exercise(RedisCommands<byte[], byte[]> redis, byte[][] unusedKeys) {
        byte[] key = unusedKeys[0];
        redis.mget(unusedKeys);
        redis.getrange(key, 0, 0);
        redis.set(key, key, SetArgs.Builder.xx());
        redis.eval(NO_SCRIPT, ScriptOutputType.INTEGER, key);
        redis.evalsha(redis.digest(NO_SCRIPT), ScriptOutputType.INTEGER, key);
    }
}
