package io.freshet;

/** The level that answered a read, nearest first. */
public enum Source {
    /** This node's memory. */
    L1,
    /** Redis. */
    L2,
    /** A load, the reader's own or one that it shared. */
    DATABASE
}
