package io.freshet.service.node.table;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, with domains resolved to what they are made of.
 *
 * @param limit the most characters of a text, decimal places of a number or of seconds, or bits of an integer
 * @param element what an array holds
 * @param sql how the database writes the type
 */
public record ColumnType(
        Kind kind, @Nullable Integer limit, @Nullable ColumnType element, Sql sql) {

    /**
     * Fragments of SQL, all from the catalogue.
     *
     * @param declared the type with its length or precision
     * @param unlimited the type without them, so that a cast to it loses nothing
     * @param equality the operator that compares two values
     * @param delimiter what stands between two values in an array
     */
    public record Sql(String declared, String unlimited, String equality, String delimiter) {}

    boolean holds(BigInteger integer) {
        return limit == null || integer.bitLength() < limit;
    }

    /** The type of an array's elements, or else this one. */
    public ColumnType scalar() {
        return element == null ? this : element;
    }
}
