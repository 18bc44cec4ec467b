package io.freshet;

/** A codec's refusal of a value. Its message is logged, so it names types and fields, and never quotes data. */
public final class UnstorableValueException extends FreshetException {
    public UnstorableValueException(String message) {
        super(message);
    }
}
