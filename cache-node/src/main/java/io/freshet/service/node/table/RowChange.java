package io.freshet.service.node.table;

import io.freshet.service.node.problem.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What a request's body asks of one row, checked against the table. */
public final class RowChange {

    private final TableKey tableKey;
    private final String key;
    private final boolean replaces;
    private final Map<Column, JsonNode> values = new LinkedHashMap<>();

    /** The whole row. Generated columns in it are passed over, so that what was read can be sent back. */
    public static RowChange replacement(TableKey tableKey, String key, JsonNode body) {
        return new RowChange(tableKey, key, body, true);
    }

    /** Only the columns that the body names. */
    public static RowChange patch(TableKey tableKey, String key, JsonNode body) {
        return new RowChange(tableKey, key, body, false);
    }

    private RowChange(TableKey tableKey, String key, JsonNode body, boolean replaces) {
        this.tableKey = tableKey;
        this.key = key;
        this.replaces = replaces;
        if (!body.isObject()) {
            throw Problem.unfit("The body must be a JSON object from column names to values");
        }
        Table table = tableKey.table();
        for (Map.Entry<String, JsonNode> member : body.properties()) {
            Column column = table.column(member.getKey())
                    .orElseThrow(() -> Problem.unfit("Unknown column " + Problem.quote(member.getKey())
                            + ". The columns are " + table.columnNames()));
            Values.check(column, member.getValue());
            if (tableKey.contradicts(key, column, member.getValue())) {
                throw Problem.unfit(
                        "Key column " + Problem.quote(column.name()) + " in the body contradicts the key in the URL");
            }
            if (!(replaces && column.generated())) {
                values.put(column, member.getValue());
            }
        }
    }

    /** Whether a missing row is to be created. */
    public boolean creates() {
        return replaces;
    }

    /** The values of a new row. */
    public Map<Column, JsonNode> toInsert() {
        Map<Column, JsonNode> row = tableKey.values(key);
        row.keySet().removeIf(Column::generated);
        row.putAll(values);
        return row;
    }

    /**
     * The values that differ from the row's. Leaving out the rest spares identity columns, which refuse any value, and
     * keeps what JSON does not show, such as whether a null is SQL's or JSON's.
     */
    public Map<Column, JsonNode> toAssign(StoredRow row) {
        Map<Column, JsonNode> changed = new LinkedHashMap<>(values);
        changed.entrySet().removeIf(value -> Json.same(row.json(value.getKey()), value.getValue()));
        for (Column column : changed.keySet()) {
            if (column.generated()) {
                throw Problem.unfit("Column " + Problem.quote(column.name()) + " is generated, and cannot be set");
            }
        }
        return changed;
    }

    /** The columns of an existing row that go back to their defaults. */
    public List<Column> toReset() {
        return tableKey.table().columns().stream()
                .filter(column -> replaces && !values.containsKey(column))
                .filter(column -> !column.generated() && !column.identifying())
                .filter(column -> !tableKey.columns().contains(column))
                .toList();
    }
}
