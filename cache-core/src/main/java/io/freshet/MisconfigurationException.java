package io.freshet;

import org.jspecify.annotations.Nullable;

/** Start-up found something that only a person can put right. */
public final class MisconfigurationException extends FreshetException {

    private final String problem;
    private final String action;

    public MisconfigurationException(String problem, String action) {
        this(problem, action, null);
    }

    public MisconfigurationException(String problem, String action, @Nullable Throwable cause) {
        super(problem + ' ' + action, cause);
        this.problem = problem;
        this.action = action;
    }

    /** What is wrong. */
    public String problem() {
        return problem;
    }

    /** What to do about it. */
    public String action() {
        return action;
    }
}
