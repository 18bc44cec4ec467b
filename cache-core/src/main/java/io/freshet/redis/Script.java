package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.runtime.Resources;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import io.lettuce.core.codec.Base16;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Lua script. It is sent in full only when the server does not know it. */
final class Script<T> {
    static final Script<List<byte @Nullable []>> READ =
            new Script<>(ScriptOutputType.MULTI, "header.lua", "lock.lua", "read.lua");
    static final Script<Long> FILL = new Script<>(ScriptOutputType.INTEGER, "mark.lua", "lock.lua", "fill.lua");
    static final Script<Long> KEEP = new Script<>(ScriptOutputType.INTEGER, "header.lua", "mark.lua", "keep.lua");
    static final Script<Long> UNLOCK = new Script<>(ScriptOutputType.INTEGER, "lock.lua", "unlock.lua");
    static final Script<Long> EXTEND = new Script<>(ScriptOutputType.INTEGER, "header.lua", "extend.lua");
    static final Script<Long> SWEEP = new Script<>(ScriptOutputType.INTEGER, "mark.lua", "sweep.lua");

    final byte[] source;
    final String digest;

    private final ScriptOutputType output;

    private Script(ScriptOutputType output, String... files) {
        this.output = output;
        source = Stream.of(files)
                .map(file -> Resources.text(Script.class, file))
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        digest = Base16.digest(source);
    }

    static byte[] argument(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }

    CompletableFuture<T> run(RedisScriptingAsyncCommands<byte[], byte[]> redis, byte[][] keys, byte[]... arguments) {
        return redis.<T>evalsha(digest, output, keys, arguments)
                .toCompletableFuture()
                .exceptionallyCompose(failure -> failure instanceof RedisNoScriptException
                        ? redis.<T>eval(source, output, keys, arguments)
                        : CompletableFuture.failedFuture(failure));
    }
}
