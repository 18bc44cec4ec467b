package io.freshet.values;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import java.util.ArrayList;
import java.util.List;

/** The state of writing or reading one value. For one thread at a time, and not to be used again after a failure. */
final class Traversal extends Kryo {

    static final int MAX_DEPTH = 500;

    private static final int KEPT_REFERENCES = 64;
    private static final byte[] NOTHING = {};

    private final byte[] keptBuffer = new byte[2048];
    private final Output output = new Output(keptBuffer, -1);
    private final List<Class<?>> namedClasses = new ArrayList<>();
    private final List<Runnable> finishingSteps = new ArrayList<>();
    private Input input = new Input(NOTHING);
    private int unclaimedBytes;
    private boolean metAgain;
    private boolean rehearsal;
    private boolean holdsTransient;

    Traversal() {
        setAutoReset(false);
        setReferenceResolver(new References());
    }

    byte[] encode(Slot root, Object value) {
        root.write(this, output, value);
        output.writeBoolean(holdsTransient);
        byte[] bytes = output.toBytes();
        output.setBuffer(keptBuffer, -1);
        reset();
        return bytes;
    }

    /** Reads what was just written, since only that shows whether constructors and cycles let the value come back. */
    void rehearse(Slot root, byte[] bytes) {
        rehearsal = true;
        decode(root, bytes);
        rehearsal = false;
    }

    Object decode(Slot root, byte[] bytes) {
        input.setBuffer(bytes);
        unclaimedBytes = bytes.length;
        Object value = root.read(this, input);
        if (value == null || input.position() != bytes.length - 1) {
            throw new Refusal("the bytes are not one value");
        }
        finishingSteps.forEach(Runnable::run);
        input.setBuffer(NOTHING);
        if (bytes.length > keptBuffer.length) {
            // It would keep room for the longest text that it has read.
            input = new Input(NOTHING);
        }
        reset();
        return value;
    }

    @Override
    public void reset() {
        super.reset();
        namedClasses.clear();
        finishingSteps.clear();
        metAgain = false;
        holdsTransient = false;
    }

    void noteTransient() {
        holdsTransient = true;
    }

    /** The last byte says so. */
    static boolean holdsTransient(byte[] encoded) {
        return encoded[encoded.length - 1] != 0;
    }

    void checkDepth() {
        if (getDepth() >= MAX_DEPTH) {
            throw new Refusal("objects are nested more than " + MAX_DEPTH + " deep");
        }
    }

    /** Every item takes a byte at least, so forged sizes, however nested, allocate only in proportion to the input. */
    int claim(long items) {
        if (items < 0 || items > unclaimedBytes) {
            throw new Refusal("a size exceeds the bytes");
        }
        unclaimedBytes -= (int) items;
        return (int) items;
    }

    /** The classes whose names this value has spelt out so far, in order. */
    List<Class<?>> namedClasses() {
        return namedClasses;
    }

    /** Whether some object was referred to twice, so that what has been read may lead to an unfinished one. */
    boolean mayBeInCycle() {
        return metAgain;
    }

    boolean isRehearsal() {
        return rehearsal;
    }

    void whenAllIsRead(Runnable step) {
        finishingSteps.add(step);
    }

    @SuppressWarnings("rawtypes") // Kryo's signatures.
    private final class References extends MapReferenceResolver {
        References() {
            super(KEPT_REFERENCES);
        }

        @Override
        public boolean useReferences(Class type) {
            return true;
        }

        @Override
        public Object getReadObject(Class type, int id) {
            metAgain = true;
            return super.getReadObject(type, id);
        }
    }
}
