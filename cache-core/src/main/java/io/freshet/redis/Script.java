package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.runtime.Resources;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import io.lettuce.core.codec.Base16;
import java.util.concurrent.CompletableFuture;

/** A Lua script that answers a number. It is sent in full only when the server does not know it. */
final class Script {

    static final Script FILL = new Script("fill.lua");
    static final Script SWEEP = new Script("sweep.lua");

    private final byte[] source;
    private final String digest;

    private Script(String name) {
        source = (Resources.text(Script.class, "mark.lua") + Resources.text(Script.class, name)).getBytes(UTF_8);
        digest = Base16.digest(source);
    }

    static byte[] argument(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }

    CompletableFuture<Long> run(RedisScriptingAsyncCommands<byte[], byte[]> redis, byte[][] keys, byte[]... arguments) {
        return redis.<Long>evalsha(digest, ScriptOutputType.INTEGER, keys, arguments)
                .toCompletableFuture()
                .exceptionallyCompose(failure -> failure instanceof RedisNoScriptException
                        ? redis.<Long>eval(source, ScriptOutputType.INTEGER, keys, arguments)
                        : CompletableFuture.failedFuture(failure));
    }
}
