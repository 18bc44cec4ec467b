package io.freshet.clustertests;

/** A fault that is going on. Only the test's thread ends it. */
final class Fault {
    private final Runnable remedy;
    private boolean ended;

    Fault(Runnable remedy) {
        this.remedy = remedy;
    }

    void end() {
        if (!ended) {
            ended = true;
            remedy.run();
        }
    }
}
