package io.freshet.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import javax.tools.ToolProvider;

/** A process that runs one release of some classes, compiled into a class loader of its own. */
final class Release {

    final Path classes;
    private final ClassLoader loader;
    private final DefaultCodecs codecs;

    /** The types go in {@code com.shop}, where the sample is evaluated. */
    Release(Path parent, String types, String sample) throws IOException {
        classes = Files.createTempDirectory(parent, "release");
        Path source = Files.writeString(classes.resolve("Sample.java"), """
                package com.shop;
                import java.util.*;
                %s
                class Sample implements java.util.function.Supplier<Object> {
                    public Object get() { return %s; }
                }""".formatted(types, sample));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", source.toString(), "-d", classes.toString()))
                .isZero();
        loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, Release.class.getClassLoader());
        codecs = new DefaultCodecs(loader);
    }

    Codec<Object> codec(String declared) throws ClassNotFoundException {
        return Nodes.codec(codecs, Class.forName(declared, false, loader));
    }

    Object sample() throws ReflectiveOperationException {
        var constructor = loader.loadClass("com.shop.Sample").getDeclaredConstructor();
        constructor.setAccessible(true);
        return ((Supplier<?>) constructor.newInstance()).get();
    }

    byte[] encodeSample(String declared) throws ReflectiveOperationException {
        return codec(declared).encode(sample());
    }
}
