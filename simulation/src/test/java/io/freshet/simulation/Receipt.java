package io.freshet.simulation;

import io.freshet.Version;
import java.util.Set;

/** A write's version, as a client carries it to another node. */
record Receipt(Version version, Set<Integer> rows, long committedAt) {}
