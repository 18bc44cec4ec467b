package io.freshet.values;

import io.freshet.Codec;
import io.freshet.Codecs;
import java.lang.reflect.Type;

/**
 * Codecs for ordinary Java and Kotlin values, which need no annotations. Thread-safe.
 *
 * <p>Use one instance for the whole application: under a type as wide as {@code Object}, it decodes only the classes
 * that it has been given or has encoded.
 */
public final class DefaultCodecs implements Codecs {

    private final Catalogue catalogue;
    private final Traversals traversals = new Traversals();
    private final Memo<DeclaredType, Codec<?>> codecs = new Memo<>(this::create);

    /** Takes the loader in which the subtypes of a declared type are looked up. */
    public DefaultCodecs(ClassLoader classLoader) {
        this.catalogue = new Catalogue(classLoader);
    }

    @Override
    public Codec<?> of(Type type) {
        return codecs.get(DeclaredType.of(type instanceof Class<?> c ? Forms.declarable(c) : type));
    }

    private Codec<?> create(DeclaredType type) {
        Structure structure = Structure.of(type);
        catalogue.trust(structure);
        return new GraphCodec(catalogue.slot(type), Forms.GENERATION + ':' + structure.digest(), traversals);
    }
}
