package io.freshet;

/** A read waited its limit for a load, or for room under the load cap. Nothing was changed; it may be tried again. */
public final class OverloadedException extends FreshetException {

    public OverloadedException(String message) {
        super(message);
    }
}
