package io.freshet.outbox;

/** A publisher's side of the member table. Each call is one autocommit statement, and throws if it fails. */
public interface RollCalls {

    Roll readRoll();

    /** Puts every member that is not yet suspect under this suspicion, which must be new and not 0. */
    void suspectAll(long suspicion);

    /** Deletes the member's row if it is still under that very suspicion. */
    void remove(long member, long suspicion);
}
