package io.freshet.mysql;

import java.util.List;

/**
 * Where a round must look. It stays true for as long as its log lasts.
 *
 * @param floor every row below this id that exists or ever will is named, or is in a flood
 * @param ids the named rows, and each flood's first, as a JSON array
 * @param firstId no row below this id exists or ever will
 */
record Window(long floor, String ids, List<Flood> floods, long firstId) {

    static final Window EVERYTHING = new Window(0, OutboxTable.NO_IDS, List.of(), 0);
}
