package io.freshet.publisher;

import io.freshet.runtime.Timing;

/**
 * The settings of a publisher.
 *
 * @param losslessDatabase whether no restart or failover of the database loses a commit, so that the log may outlive one
 */
public record PublisherSettings(Timing timing, boolean losslessDatabase) {}
