package io.freshet.node;

import io.freshet.shared.LockState;
import io.freshet.shared.Shelf;
import org.jspecify.annotations.Nullable;

/** What one read knows of its key's lock in Redis. */
final class KeyLock {
    LockState state = LockState.NONE;

    /** Where this read took the lock, until that is freed. */
    @Nullable
    Shelf heldOn;

    /** From when this read first found it in other hands. */
    @Nullable
    Stamp waitingSince;

    /** Its load gave nothing that another node could use, so the next would not either. */
    boolean useless;

    void saw(LockState seen, Shelf shelf, Stamp asked) {
        state = seen;
        if (seen == LockState.TAKEN) {
            heldOn = shelf;
        } else if (seen == LockState.THEIRS && waitingSince == null) {
            waitingSince = asked;
        }
    }

    /** Time has passed, so Redis must be asked again before a load. */
    void outdate() {
        if (state != LockState.NONE) {
            state = LockState.UNTRIED;
        }
    }
}
