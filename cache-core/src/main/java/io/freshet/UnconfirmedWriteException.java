package io.freshet;

import org.jspecify.annotations.Nullable;

/** A write has committed, but Freshet cannot tell that every node has stopped serving what it replaced. */
public class UnconfirmedWriteException extends FreshetException {

    public UnconfirmedWriteException(String reason, @Nullable Throwable cause) {
        super("The write has committed, but is not confirmed on every node: " + reason, cause);
    }
}
