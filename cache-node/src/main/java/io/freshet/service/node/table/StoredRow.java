package io.freshet.service.node.table;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A row as the database holds it.
 *
 * @param values each column's JSON text, by name and in the table's order
 */
public record StoredRow(Map<String, String> values) {

    public String json(Column column) {
        return Objects.requireNonNull(values.get(column.name()));
    }

    /** The names of the columns in which the other row differs. */
    public Set<String> differences(StoredRow other) {
        return values.keySet().stream()
                .filter(name -> !Objects.equals(values.get(name), other.values.get(name)))
                .collect(Collectors.toSet());
    }

    public Document toDocument() {
        Document.Builder object = new Document.Builder();
        values.forEach(object::add);
        return object.build();
    }
}
