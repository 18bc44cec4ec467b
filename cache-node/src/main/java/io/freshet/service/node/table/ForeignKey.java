package io.freshet.service.node.table;

import java.util.Set;

/**
 * A foreign key, seen from the table that it refers to.
 *
 * @param referenced the columns that it refers to
 * @param family the {@link Table#family} that holds it
 * @param referring the columns there that an action may change
 */
public record ForeignKey(
        Set<String> referenced, String family, Set<String> referring, Action onDelete, Action onUpdate) {

    /** What becomes of the rows that refer to a changed row. */
    public enum Action {
        NONE,
        UPDATE,
        DELETE
    }
}
