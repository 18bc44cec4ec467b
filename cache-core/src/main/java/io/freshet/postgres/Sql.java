package io.freshet.postgres;

import io.freshet.database.CommonSql;
import io.freshet.database.JdbcClaims;

/**
 * Every statement that the protocol sends to PostgreSQL.
 *
 * <p>Rows are found by the transaction that wrote them. The counter row keeps the snapshot of the last acknowledged
 * round: rows that it could see are published, and all others are waiting. No round therefore walks over dead
 * rows that a long snapshot elsewhere keeps around. Whatever looks a row up is a function in the migration, where its
 * plan can be fixed.
 */
final class Sql {

    private Sql() {}

    /** Recovery from a backend's crash keeps the start time, but not this. Before PostgreSQL 15 it is slow to read. */
    private static final String LAST_CRASH = "extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time())";

    /**
     * Changes with a crash, a restart, a failover, a clone, and a restore into the same server. The collation of a name
     * would pass to a function's other arguments, and keep it off the index.
     */
    private static final String INCARNATION = """
            concat_ws('/', concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), \
            CASE WHEN current_setting('server_version_num')::int >= 150000 THEN %s END), current_database(), \
            pg_relation_filenode('freshet_log.counter')) COLLATE "default\"""".formatted(LAST_CRASH);

    private static final String CURRENT =
            "(SELECT * FROM freshet_log.own_counter(?) WHERE incarnation = " + INCARNATION + ") c";

    static final String APPEND = """
            INSERT INTO freshet_log.outbox (namespace, write_id, cache, keys, provisional)
            SELECT ?, * FROM unnest(?::bigint[], ?::text[], ?::text[], ?::boolean[])""";

    /** PostgreSQL keeps this one's plan, but plans the other anew for each call. */
    static final String APPEND_ONE =
            "INSERT INTO freshet_log.outbox (namespace, write_id, cache, keys, provisional) VALUES (?, ?, ?, ?, ?)";

    static final String NOTHING = "SELECT";

    static final String READ_COUNTER = """
            SELECT current_setting('transaction_read_only')::boolean, log_id, claimed, published
            FROM (SELECT) always LEFT JOIN %s ON true""".formatted(CURRENT);

    static final String PROBE = """
            SELECT current_setting('transaction_read_only')::boolean, log_id, claimed, published,
                (SELECT suspicion <> 0 FROM freshet_log.own_members(?, ?))
            FROM (SELECT) always LEFT JOIN %s ON true""".formatted(CURRENT);

    static final String READ_LOG_END = """
            SELECT current_setting('transaction_read_only')::boolean, log_id, claimed, published, clears,
                CASE WHEN published > ? THEN last_rounds END
            FROM (SELECT) always LEFT JOIN %s ON true""".formatted(CURRENT);

    static final String LEAVE_LAST_ROUNDS = "SELECT freshet_log.own_leave_rounds(?, ?, ?, ?)";

    static final String RESUME = "SELECT freshet_log.own_resume(?, " + INCARNATION + ")";

    static final String RETIRE = "SELECT freshet_log.own_retire(?, ?)";

    static final String RENEW = "SELECT freshet_log.own_renew(?, " + INCARNATION + ", ?, ?)";

    static final String TAKE_OVER =
            "SELECT published, clears FROM freshet_log.own_claim(?, " + INCARNATION + ", ?, ?, NULL, NULL)";

    static final String ADVANCE =
            "SELECT claimed FROM freshet_log.own_claim(?, " + INCARNATION + ", ?, ?, ?::pg_snapshot, ?::bytea)";

    /** No row: the claim is lost. */
    static final String READ_OUTBOX = readRows("''", "c.published_snapshot", "c.log_id = ? AND c.claimed = ?");

    private static final String UPTIME = "md5(concat(c.incarnation, " + LAST_CRASH + "))";

    /** Goes on from an earlier answer's first column, unless a crash since may have given transaction ids out again. */
    static final String READ_BACKLOG = readRows(UPTIME + " || ' '", """
            coalesce((SELECT nullif(split_part(place, ' ', 2), '')::pg_snapshot FROM (SELECT ?::text AS place) given
                WHERE split_part(place, ' ', 1) = %s), c.published_snapshot)""".formatted(UPTIME), "c.log_id = ?");

    /** One row without a cache: nothing waits. Keys past the byte limit are left out. */
    private static String readRows(String snapshotPrefix, String earlier, String condition) {
        return """
                SELECT %s || pg_current_snapshot()::text, w.cache, w.bytes, w.write_id,
                    CASE WHEN sum(w.bytes) OVER (ROWS UNBOUNDED PRECEDING) <= ? THEN w.keys END, w.provisional
                FROM %s LEFT JOIN LATERAL (
                    SELECT *, %s + octet_length(cache) + coalesce(octet_length(keys), 0) AS bytes
                    FROM freshet_log.own_rows(c.namespace, %s, pg_current_snapshot(), ?::text[], ?)) w
                    ON true
                WHERE %s""".formatted(snapshotPrefix, CURRENT, JdbcClaims.ROW_BYTES, earlier, condition);
    }

    /** Deletes what was published between two snapshots, the second by default the latest. Answers how many, and that one. */
    static final String DELETE_PUBLISHED = """
            SELECT freshet_log.own_delete(namespace, ?::pg_snapshot, target, ?), target::text
            FROM (SELECT namespace, coalesce(?::pg_snapshot, published_snapshot) AS target FROM %s WHERE log_id = ?) given""".formatted(CURRENT);

    static final String JOIN = "SELECT freshet_log.own_join(?, ?, ?, 0)";

    /** For a statement whose loss in a crash only makes a writer wait longer. It saves a flush. */
    private static final String UNFLUSHED = "set_config('synchronous_commit', 'off', true) = 'off'";

    static final String ANSWER = "SELECT freshet_log.own_amend(?, ?, roll_call => 0)";

    static final String ACKNOWLEDGE = "SELECT freshet_log.own_amend(?, ?, log => ?, version => ?) WHERE " + UNFLUSHED;

    static final String LEAVE = "SELECT freshet_log.own_remove(?, ?, NULL)";

    /** In the order of the ids, so that two publishers cannot deadlock. */
    static final String SUSPECT_ALL = """
            SELECT count(freshet_log.own_amend(?, id, if_under => 0, roll_call => ?))
            FROM freshet_log.own_members(?, NULL) WHERE suspicion = 0""";

    static final String REMOVE = "SELECT freshet_log.own_remove(?, ?, ?)";

    /** One row for each member, or one without. */
    static final String READ_ROLL = """
            SELECT current_setting('transaction_read_only')::boolean, c.log_id, c.claimed, c.published,
                m.id, m.max_staleness_ms, m.log_id, m.acknowledged, m.suspicion
            FROM (SELECT) always LEFT JOIN %s ON true
            LEFT JOIN freshet_log.own_members(?, NULL) m ON true""".formatted(CURRENT);

    static final CommonSql COMMON =
            new CommonSql(READ_COUNTER, PROBE, READ_LOG_END, LEAVE_LAST_ROUNDS, READ_ROLL, RETIRE, JOIN, LEAVE, REMOVE);

    static final String RAISE_BARRIER = """
            WITH barrier AS (
                INSERT INTO freshet_log.outbox (namespace, cache, keys)
                SELECT namespace, ?, (claimed + 1)::text FROM %s WHERE %s)
            %s""".formatted(CURRENT, UNFLUSHED, READ_ROLL);

    /** A snapshot that sees no transaction. */
    static final String EMPTY_SNAPSHOT = "1:1:";

    static final String INSPECT_SERVER = """
            SELECT pg_is_in_recovery(), quote_ident(current_user), count(*)
            FROM pg_class t JOIN pg_namespace s ON s.oid = t.relnamespace
            WHERE s.nspname = 'freshet_log'
                AND t.relname IN ('format', 'counter', 'outbox', 'member', 'standing', 'capture')""";

    static final int TABLES = 6;

    /** By oid, since a name cannot be looked up without the right to use its schema. */
    static final String HAS_GRANTS = """
            SELECT bool_and(has_schema_privilege(s.oid, 'USAGE') AND has_table_privilege(t.oid, need.privilege))
                AND (SELECT bool_and(has_function_privilege(f.oid, 'EXECUTE')) FROM pg_proc f
                    WHERE pronamespace = 'freshet_log'::regnamespace AND starts_with(proname, 'own_'))
            FROM (VALUES ('format', 'SELECT'), ('counter', 'SELECT'), ('counter', 'INSERT'), ('counter', 'UPDATE'),
                ('outbox', 'SELECT'), ('outbox', 'INSERT'), ('outbox', 'DELETE'), ('member', 'SELECT'),
                ('member', 'INSERT'), ('member', 'UPDATE'), ('member', 'DELETE'), ('capture', 'SELECT'),
                ('capture', 'INSERT'), ('capture', 'UPDATE'), ('standing', 'SELECT'), ('standing', 'INSERT'),
                ('standing', 'UPDATE'), ('standing', 'DELETE')) need (name, privilege)
            JOIN pg_class t ON t.relname = need.name
            JOIN pg_namespace s ON s.oid = t.relnamespace AND s.nspname = 'freshet_log'""";

    static final String READ_FORMAT = "SELECT coalesce(max(version), 0) FROM freshet_log.format";

    /** Processes that start together would otherwise collide in the catalogue. */
    static final String LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(hashtext('freshet'))";

    static String grants(String quotedRole) {
        return """
                GRANT USAGE ON SCHEMA freshet_log TO %1$s;
                GRANT SELECT ON freshet_log.format TO %1$s;
                GRANT SELECT, INSERT, UPDATE ON freshet_log.counter TO %1$s;
                GRANT SELECT, INSERT, DELETE ON freshet_log.outbox TO %1$s;
                GRANT SELECT, INSERT, UPDATE, DELETE ON freshet_log.member, freshet_log.standing TO %1$s;
                GRANT SELECT, INSERT, UPDATE ON freshet_log.capture TO %1$s;
                GRANT EXECUTE ON FUNCTION freshet_log.clear, freshet_log.invalidate, freshet_log.invalidate_tag TO %1$s;
                GRANT EXECUTE ON FUNCTION freshet_log.own_counter, freshet_log.own_claim, freshet_log.own_retire,
                    freshet_log.own_resume, freshet_log.own_leave_rounds,
                    freshet_log.own_join, freshet_log.own_renew, freshet_log.own_rows, freshet_log.own_delete,
                    freshet_log.own_members, freshet_log.own_lock, freshet_log.own_amend, freshet_log.own_remove TO %1$s;
                """.formatted(quotedRole);
    }
}
