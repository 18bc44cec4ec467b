package io.freshet.simulation;

/** A simulated call has failed. */
final class Failure extends RuntimeException {
    Failure(String reason) {
        super(reason, null, false, false);
    }
}
