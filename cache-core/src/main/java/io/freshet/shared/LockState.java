package io.freshet.shared;

/** What a read learnt of a key's lock. A script answers by their order. */
public enum LockState {
    /** The read did not ask for it. */
    UNTRIED,
    TAKEN,
    /** Another reader of this node has it. */
    OURS,
    THEIRS,
    /** None is to be had, or waiting is known to be useless. */
    NONE
}
