package io.freshet.mysql;

import io.freshet.database.CommonSql;
import io.freshet.database.JdbcClaims;

/**
 * Every statement that the protocol sends to MySQL and MariaDB. Each means the same in any {@code sql_mode}.
 *
 * <p>None waits for an application's transaction: the outbox is read without locks, and rows that were seen committed
 * are deleted by their whole primary key.
 */
final class Sql {

    private Sql() {}

    /** Counts up by one on each use, from the second of the server's start times 2^24. */
    private static final String TICK = "CAST(UUID_SHORT() & 72057594037927935 AS SIGNED)";

    /** Changes with a failover, a clone, and a restore into the same server. */
    private static final String INCARNATION = """
            LEFT(SHA2(CONCAT_WS('/', HEX(@@hostname), @@port, @@server_id, HEX(DATABASE()), (
                SELECT UNIX_TIMESTAMP(create_time) FROM information_schema.tables
                WHERE table_schema = DATABASE() AND table_name = 'freshet_counter')), 256), 32)""";

    /** Each round stores a tick. A restart leaps by 2^24 for each second that the server had been up. */
    private static final String SAME_START = TICK + " - c.tick BETWEEN 0 AND 8388608";

    private static final String SAME_SERVER = "c.incarnation = " + INCARNATION + " AND " + SAME_START;
    private static final String CURRENT = "c.namespace = ? AND " + SAME_SERVER;
    private static final String CLAIMED = CURRENT + " AND c.log_id = ? AND c.claimed = ?";

    /** Without the catalogue, which is too slow for every poll. The round's next statement asks it. */
    private static final String LOG = "c.namespace = ? AND c.log_id = ? AND " + SAME_START;

    /** A number in some releases, and a word in others. */
    static final String READ_ONLY = "(CONCAT(@@read_only) NOT IN ('0', 'OFF') OR @@innodb_read_only)";

    private static final String COUNTER = "SELECT " + READ_ONLY + ", c.log_id, c.claimed, c.published";
    private static final String FROM_COUNTER = " FROM (SELECT 1) always LEFT JOIN freshet_counter c ON " + CURRENT;

    private static final String MEMBER = " WHERE namespace = ? AND id = ?";

    static final String ANSWER = "UPDATE freshet_member SET suspicion = 0" + MEMBER;
    static final String ACKNOWLEDGE = "UPDATE freshet_member SET log_id = ?, acknowledged = ?" + MEMBER;
    static final String SUSPECT_ALL = "UPDATE freshet_member SET suspicion = ? WHERE namespace = ? AND suspicion = 0";

    static final CommonSql COMMON = new CommonSql(
            COUNTER + FROM_COUNTER,
            COUNTER + ", (SELECT suspicion <> 0 FROM freshet_member WHERE namespace = ? AND id = ?)" + FROM_COUNTER,
            COUNTER + ", c.clears, IF(c.published > ?, c.last_rounds, NULL)" + FROM_COUNTER,
            "UPDATE freshet_counter SET last_rounds = ? WHERE namespace = ? AND log_id = ? AND published = ?",
            COUNTER + ", m.id, m.max_staleness_ms, m.log_id, m.acknowledged, m.suspicion" + FROM_COUNTER
                    + " LEFT JOIN freshet_member m ON m.namespace = ?",
            "UPDATE freshet_counter SET incarnation = 'retired' WHERE namespace = ? AND log_id = ?",
            "INSERT INTO freshet_member (namespace, id, max_staleness_ms) VALUES (?, ?, ?)",
            "DELETE FROM freshet_member" + MEMBER,
            "DELETE FROM freshet_member" + MEMBER + " AND suspicion = ?");

    static final String FIRST_LOG = """
            INSERT IGNORE INTO freshet_counter (namespace, log_id, incarnation, tick, claimed, published)
            VALUES (?, ?, %s, %s, 0, 0)""".formatted(INCARNATION, TICK);

    static final String LARGEST_BOUND = "SELECT MAX(max_staleness_ms) FROM freshet_member WHERE namespace = ?";

    static final String ADD_SUSPECT =
            "INSERT INTO freshet_member (namespace, id, suspicion, max_staleness_ms) VALUES (?, ?, ?, ?)";

    static final String NEXT_LOG = """
            UPDATE freshet_counter c
            SET log_id = ?, incarnation = %s, tick = %s, claimed = 0, published = 0, clears = NULL, last_rounds = NULL,
                first_id = 0
            WHERE c.namespace = ? AND NOT (%s)
                AND EXISTS (SELECT 1 FROM freshet_member WHERE namespace = ? AND id = ?)""".formatted(INCARNATION, TICK, SAME_SERVER);

    /** Only over a restart. Another server has its own ticks, which may be below where readers still look. */
    static final String RESUME = """
            UPDATE freshet_counter c SET tick = %1$s
            WHERE c.namespace = ? AND c.incarnation = %2$s AND %1$s > c.tick""".formatted(TICK, INCARNATION);

    static final String TAKE_OVER =
            "UPDATE freshet_counter c SET claimed = claimed + 1, tick = " + TICK + " WHERE " + CLAIMED;

    static final String READ_CLAIM =
            "SELECT published, clears FROM freshet_counter c WHERE " + LOG + " AND claimed = ?";

    /** In this order, since an assignment sees those before it. */
    static final String ADVANCE = """
            UPDATE freshet_counter c
            SET published = claimed, claimed = claimed + 1, tick = %s, clears = COALESCE(?, clears), last_rounds = NULL,
                first_id = GREATEST(first_id, ?)
            WHERE %s""".formatted(TICK, CLAIMED);

    /** Longer keys take a second statement, once it is known that they fit. */
    private static final int INLINE_BYTES = 256;

    /**
     * Takes a JSON array. A plain list of ids may be answered by a scan, which would wait for uncommitted rows, and a
     * range by walking on over deleted rows until it meets a live one.
     */
    private static final String BY_IDS = """
            JSON_TABLE(?, '$[*]' COLUMNS (given BIGINT PATH '$')) ids
            STRAIGHT_JOIN freshet_outbox o FORCE INDEX (PRIMARY) ON id = given""";

    private static final String FROM_ID = "freshet_outbox FORCE INDEX (PRIMARY) WHERE id >= ? AND namespace = ?";

    static final String READ_KEYS = "SELECT id, key_lines FROM " + BY_IDS;
    static final String COMMITTED = "SELECT id FROM " + BY_IDS;

    /** Safe updates would refuse to scan the array. Each server ignores the other's way to turn them off. */
    static final String DELETE =
            "/*M! SET STATEMENT sql_safe_updates = 0 FOR */ DELETE /*+ SET_VAR(sql_safe_updates = OFF) */ o FROM "
                    + BY_IDS;

    private static final String ROW = """
            SELECT id, cache, write_id, provisional, %d + LENGTH(cache) + COALESCE(LENGTH(key_lines), 0),
                key_lines IS NULL, IF(LENGTH(key_lines) <= %d, CAST(key_lines AS CHAR(%2$d)), NULL)
            FROM\s""".formatted(JdbcClaims.ROW_BYTES, INLINE_BYTES);

    /**
     * The rows from an id on, and maybe some named ones. One more row, without a cache, says that the claim stands, or
     * for a reader without one that this is the log's server.
     */
    static String readOutbox(boolean named, int exceptions, boolean claimed) {
        // The column's collation ignores trailing spaces.
        String rest = " AND CAST(cache AS BINARY) <> ?".repeat(exceptions) + " LIMIT ?) UNION ALL ";
        return "(" + ROW + FROM_ID + rest + (named ? "(" + ROW + BY_IDS + rest : "")
                + "SELECT 0, NULL, 0, 0, 0, 0, NULL FROM freshet_counter c WHERE "
                + (claimed ? LOG + " AND claimed = ?" : CURRENT + " AND log_id = ?");
    }

    static final String READ_SPAN =
            "SELECT first_id, " + TICK + " FROM freshet_counter c WHERE " + CURRENT + " AND log_id = ?";

    /** For the next statement only. */
    static final String READ_UNCOMMITTED = "SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED";

    static final String READ_COMMITTED = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED";

    /** One more row, without a cache, says that this is the log's server. */
    private static String survey(String rows) {
        return "(SELECT id, cache, origin FROM " + rows + ") UNION ALL SELECT 0, NULL, 0 FROM freshet_counter c WHERE "
                + CURRENT + " AND log_id = ?";
    }

    static final String SURVEY_IDS = survey(BY_IDS);
    static final String SURVEY_RANGE = survey(FROM_ID + " AND id < ? ORDER BY id LIMIT ?");

    static final String SURVEY_FLOOD = survey(
            FROM_ID + " AND id < ? AND CAST(cache AS BINARY) = ? AND origin = COALESCE(?, origin) ORDER BY id LIMIT ?");

    static String append(String database) {
        return "CALL " + MySqlNames.quote(database) + ".freshet_append(?, ?, ?, ?, ?)";
    }
}
