package io.freshet;

import org.jspecify.annotations.Nullable;

/** Freshet could not do what was asked. The message says why. */
public class FreshetException extends RuntimeException {

    public FreshetException(String message) {
        super(message);
    }

    public FreshetException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
