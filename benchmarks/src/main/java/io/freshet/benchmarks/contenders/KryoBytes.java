package io.freshet.benchmarks.contenders;

import com.alicp.jetcache.CacheValueHolder;
import com.alicp.jetcache.support.CacheMessage;
import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The codec of the peers on Redis: Kryo at its fastest, with every class registered and no references. */
final class KryoBytes {
    private record Tools(Kryo kryo, Output output, Input input) {}

    private static final ThreadLocal<Tools> TOOLS = ThreadLocal.withInitial(() -> {
        Kryo kryo = new Kryo();
        Stream.of(
                        Product.class,
                        BigDecimal.class,
                        Instant.class,
                        List.of("", "").getClass())
                .forEach(kryo::register);
        Stream.of(CacheValueHolder.class, CacheMessage.class, Object[].class).forEach(kryo::register);
        return new Tools(kryo, new Output(1024, -1), new Input());
    });

    private KryoBytes() {}

    static byte[] encode(Object value) {
        Tools tools = TOOLS.get();
        tools.output().reset();
        tools.kryo().writeClassAndObject(tools.output(), value);
        return tools.output().toBytes();
    }

    static Object decode(byte[] bytes) {
        Tools tools = TOOLS.get();
        tools.input().setBuffer(bytes);
        return tools.kryo().readClassAndObject(tools.input());
    }
}
