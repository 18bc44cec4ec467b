package io.freshet.clustertests;

/** A service's way to one of the servers. */
enum Route {
    DATABASE,
    REDIS,
    KAFKA
}
