package io.freshet.springtests;

/** The table {@code item}, by way of one persistence layer. */
interface Rows {
    Item find(long id);

    Item rename(long id, String name);
}
