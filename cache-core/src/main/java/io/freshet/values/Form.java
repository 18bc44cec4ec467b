package io.freshet.values;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;

/** How the instances of one class are written and rebuilt. Immutable. */
interface Form {

    void writeValue(Traversal traversal, Output output, Object value);

    Object readValue(Traversal traversal, Input input);

    /** Whether an instance itself can never change, whatever may be true of the objects that it holds. */
    boolean isFrozen();
}
