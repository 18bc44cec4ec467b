package io.freshet;

/** A call waited its limit for a load, for room under the load cap or for a connection. It may be tried again. */
public final class OverloadedException extends FreshetException {

    public OverloadedException(String message) {
        super(message);
    }
}
