package io.freshet.node;

/**
 * How long a copy lives, on the node's clock.
 *
 * @param dueAt from then on a read must do more than serve it: extend it, refresh it or find it expired
 * @param endsAt the latest expiry to which reads may extend it
 */
record Life(long dueAt, long expiresAt, long endsAt) {}
