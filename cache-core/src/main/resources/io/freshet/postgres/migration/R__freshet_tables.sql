-- Freshet's tables, format 1, for PostgreSQL 13 or later. All namespaces of a database share them.
-- The schema is not called freshet, which would put it first on the search path of a role of that name.
-- Flyway and Liquibase run this file again whenever it changes, so every statement must be safe to repeat.
CREATE SCHEMA IF NOT EXISTS freshet_log;

CREATE TABLE IF NOT EXISTS freshet_log.format (version integer PRIMARY KEY);

-- A long snapshot, such as a backup's, keeps every old version of a row. So a row that is updated all the time has an
-- era in its key, and is found by the highest. That grows with every 32nd update, and the others touch no index.
CREATE TABLE IF NOT EXISTS freshet_log.counter (
    namespace          text NOT NULL,
    era                bigint NOT NULL,
    log_id             bigint NOT NULL,
    incarnation        text NOT NULL,
    claimed            bigint NOT NULL,
    published          bigint NOT NULL,
    published_snapshot pg_snapshot NOT NULL,
    clears             bytea,
    last_rounds        bytea, -- only while the log stands still
    PRIMARY KEY (namespace, era)
) WITH (vacuum_truncate = false);

CREATE TABLE IF NOT EXISTS freshet_log.outbox (
    namespace   text NOT NULL,
    xid         xid8 NOT NULL DEFAULT pg_current_xact_id(),
    id          bigint GENERATED ALWAYS AS IDENTITY,
    write_id    bigint NOT NULL DEFAULT 0,
    cache       text NOT NULL CHECK (octet_length(cache) BETWEEN 1 AND 128),
    keys        text, -- one on each line; NULL clears the cache
    provisional boolean NOT NULL DEFAULT false, -- with NULL keys: the same write will name them in a later row
    PRIMARY KEY (namespace, xid, id)
) WITH (vacuum_truncate = false);

CREATE TABLE IF NOT EXISTS freshet_log.member (
    namespace        text NOT NULL,
    id               bigint NOT NULL,
    max_staleness_ms bigint NOT NULL,
    PRIMARY KEY (namespace, id)
) WITH (vacuum_truncate = false);

-- What changes of a member. It is kept apart so that listing the members steps over no old versions.
CREATE TABLE IF NOT EXISTS freshet_log.standing (
    namespace    text NOT NULL,
    id           bigint NOT NULL,
    era          bigint NOT NULL DEFAULT 0,
    updates      bigint NOT NULL DEFAULT 0,
    log_id       bigint NOT NULL DEFAULT 0,
    acknowledged bigint NOT NULL DEFAULT 0,
    suspicion    bigint NOT NULL DEFAULT 0, -- the roll call that the node has yet to answer
    PRIMARY KEY (namespace, id, era)
) WITH (vacuum_truncate = false);

CREATE TABLE IF NOT EXISTS freshet_log.capture (
    namespace text NOT NULL,
    name      text NOT NULL,
    revision  bigint NOT NULL,
    content   text NOT NULL,
    PRIMARY KEY (namespace, name)
) WITH (vacuum_truncate = false);

-- One part of a key, escaped.
CREATE OR REPLACE FUNCTION freshet_log.key_part(part text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT replace(replace(replace(part COLLATE "C", E'\\', E'\\\\'), ',', E'\\,'), E'\n', E'\\n')
$$;

-- These three let any writer invalidate in its own transaction. They need no right on the tables.
CREATE OR REPLACE FUNCTION freshet_log.clear(namespace text, cache text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO freshet_log.outbox (namespace, cache) VALUES ($1, $2)
$$;

-- An application may hold a key that is too long under its hash, which only a clear reaches.
CREATE OR REPLACE FUNCTION freshet_log.invalidate(namespace text, cache text, VARIADIC parts text[]) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO freshet_log.outbox (namespace, cache, keys)
    SELECT $1, $2, CASE WHEN octet_length(convert_to(key, 'UTF8')) <= 4096 THEN key END FROM (
        SELECT string_agg(coalesce(freshet_log.key_part(part), E'\\N'), ',' ORDER BY place) AS key
        FROM unnest($3) WITH ORDINALITY AS given (part, place)) joined
$$;

CREATE OR REPLACE FUNCTION freshet_log.invalidate_tag(namespace text, tag text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT freshet_log.invalidate($1, '#tags', $2)
$$;

REVOKE ALL ON FUNCTION freshet_log.clear, freshet_log.invalidate, freshet_log.invalidate_tag FROM PUBLIC;

-- The functions from here on are the protocol's own, and run with their caller's rights.
-- A STABLE one reads in the snapshot of the statement that calls it.
CREATE OR REPLACE FUNCTION freshet_log.own_counter(space text) RETURNS SETOF freshet_log.counter
LANGUAGE plpgsql STABLE ROWS 1 AS $$ BEGIN
    RETURN QUERY SELECT * FROM freshet_log.counter WHERE namespace = space ORDER BY era DESC LIMIT 1;
END $$;

-- The compare-and-set. With a snapshot, it also records the round that was claimed as published.
CREATE OR REPLACE FUNCTION freshet_log.own_claim(
    space text, server text, log bigint, version bigint, sent pg_snapshot, new_clears bytea)
RETURNS SETOF freshet_log.counter LANGUAGE plpgsql ROWS 1 AS $$ BEGIN
    RETURN QUERY UPDATE freshet_log.counter
    SET era = era + (claimed % 32 = 31)::int, claimed = claimed + 1,
        published = CASE WHEN sent IS NULL THEN published ELSE claimed END,
        published_snapshot = coalesce(sent, published_snapshot), clears = coalesce(new_clears, clears),
        last_rounds = CASE WHEN sent IS NULL THEN last_rounds END
    WHERE namespace = space AND era = (SELECT era FROM freshet_log.own_counter(space))
        AND incarnation = server AND log_id = log AND claimed = version
    RETURNING *;
END $$;

-- Unlike a claim, it must not lose to another update, so it follows the row into a new era.
CREATE OR REPLACE FUNCTION freshet_log.own_retire(space text, log bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    latest bigint;
BEGIN
    SELECT era INTO latest FROM freshet_log.counter WHERE namespace = space ORDER BY era DESC LIMIT 1 FOR UPDATE;
    UPDATE freshet_log.counter SET incarnation = '' WHERE namespace = space AND era = latest AND log_id = log;
END $$;

-- An incarnation is when the server started, a slash, and then what a restart or a physical failover keeps.
CREATE OR REPLACE FUNCTION freshet_log.own_resume(space text, server text) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
    UPDATE freshet_log.counter SET incarnation = server
    WHERE namespace = space AND era = (SELECT era FROM freshet_log.own_counter(space))
        AND substring(incarnation FROM '/.*') = substring(server FROM '/.*')
        AND pg_snapshot_xmax(published_snapshot) <= pg_snapshot_xmax(pg_current_snapshot());
    RETURN FOUND;
END $$;

CREATE OR REPLACE FUNCTION freshet_log.own_leave_rounds(records bytea, space text, log bigint, version bigint)
RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    UPDATE freshet_log.counter SET last_rounds = records
    WHERE namespace = space AND era = (SELECT era FROM freshet_log.own_counter(space))
        AND log_id = log AND published = version;
END $$;

CREATE OR REPLACE FUNCTION freshet_log.own_join(space text, node bigint, bound_ms bigint, roll_call bigint)
RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO freshet_log.member VALUES (space, node, bound_ms);
    INSERT INTO freshet_log.standing (namespace, id, suspicion) VALUES (space, node, roll_call);
END $$;

-- Rows committed before the new log count as published, since every cache starts cold under it.
CREATE OR REPLACE FUNCTION freshet_log.own_renew(space text, server text, log bigint, bound_ms bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    ended freshet_log.counter;
BEGIN
    -- The key alone would allow a second row.
    PERFORM pg_advisory_xact_lock(hashtext('freshet'), hashtext(space));
    SELECT * INTO ended FROM freshet_log.own_counter(space);
    IF NOT FOUND THEN
        INSERT INTO freshet_log.counter VALUES (space, 0, log, server, 0, 0, pg_current_snapshot(), NULL);
    ELSIF ended.incarnation <> server THEN
        UPDATE freshet_log.counter SET era = era + 1, log_id = log, incarnation = server, claimed = 0, published = 0,
            published_snapshot = pg_current_snapshot(), clears = NULL, last_rounds = NULL
        WHERE namespace = space AND era = ended.era;
        PERFORM freshet_log.own_join(space, log, greatest(bound_ms, max(max_staleness_ms)), log)
        FROM freshet_log.member WHERE namespace = space;
    END IF;
END $$;

-- The rows that only the later snapshot can see. Those of a transaction that stays open are not looked at again.
CREATE OR REPLACE FUNCTION freshet_log.own_rows(
    space text, earlier pg_snapshot, later pg_snapshot, but text[], most integer)
RETURNS TABLE (place tid, write_id bigint, cache text, keys text, provisional boolean)
LANGUAGE plpgsql STABLE ROWS 10 AS $$ BEGIN
    RETURN QUERY SELECT o.ctid, o.write_id, o.cache, o.keys, o.provisional FROM (
        SELECT ctid, * FROM freshet_log.outbox
        WHERE namespace = space AND xid >= pg_snapshot_xmax(earlier) AND xid < pg_snapshot_xmax(later)
        UNION ALL
        -- OFFSET keeps this a look-up for each transaction.
        SELECT its.* FROM pg_snapshot_xip(earlier) was_open,
            LATERAL (SELECT ctid, * FROM freshet_log.outbox WHERE namespace = space AND xid = was_open OFFSET 0) its
        WHERE pg_visible_in_snapshot(was_open, later)) o
    WHERE pg_visible_in_snapshot(o.xid, later) AND o.cache <> ALL (but) LIMIT most;
END $$;

CREATE OR REPLACE FUNCTION freshet_log.own_delete(space text, earlier pg_snapshot, later pg_snapshot, most integer)
RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    deleted integer;
BEGIN
    DELETE FROM freshet_log.outbox
    WHERE ctid = ANY (ARRAY(SELECT place FROM freshet_log.own_rows(space, earlier, later, '{}', most)));
    GET DIAGNOSTICS deleted = ROW_COUNT;
    RETURN deleted;
END $$;

-- One member, or all of them for NULL.
CREATE OR REPLACE FUNCTION freshet_log.own_members(space text, node bigint)
RETURNS TABLE (id bigint, max_staleness_ms bigint, era bigint, log_id bigint, acknowledged bigint, suspicion bigint)
LANGUAGE plpgsql STABLE ROWS 10 AS $$ BEGIN
    RETURN QUERY SELECT m.id, m.max_staleness_ms, s.era, s.log_id, s.acknowledged, s.suspicion
    FROM freshet_log.member m, LATERAL (
        SELECT * FROM freshet_log.standing t WHERE t.namespace = space AND t.id = m.id ORDER BY t.era DESC LIMIT 1) s
    WHERE m.namespace = space AND m.id BETWEEN coalesce(node, -9223372036854775808) AND coalesce(node, 9223372036854775807)
    ORDER BY m.id;
END $$;

-- Makes changes to one member take turns. Answers its era, or NULL if it is gone or not under the given suspicion.
CREATE OR REPLACE FUNCTION freshet_log.own_lock(space text, node bigint, if_under bigint) RETURNS bigint
LANGUAGE plpgsql AS $$ BEGIN
    PERFORM FROM freshet_log.member WHERE namespace = space AND id = node FOR UPDATE;
    RETURN (SELECT era FROM freshet_log.own_members(space, node) WHERE suspicion = coalesce(if_under, suspicion));
END $$;

-- NULL leaves a column as it is.
CREATE OR REPLACE FUNCTION freshet_log.own_amend(space text, node bigint, if_under bigint DEFAULT NULL,
    roll_call bigint DEFAULT NULL, log bigint DEFAULT NULL, version bigint DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    latest bigint := freshet_log.own_lock(space, node, if_under);
BEGIN
    UPDATE freshet_log.standing
    SET era = era + (updates % 32 = 31)::int, updates = updates + 1, suspicion = coalesce(roll_call, suspicion),
        log_id = coalesce(log, log_id), acknowledged = coalesce(version, acknowledged)
    WHERE namespace = space AND id = node AND era = latest;
    RETURN FOUND;
END $$;

CREATE OR REPLACE FUNCTION freshet_log.own_remove(space text, node bigint, if_under bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    latest bigint := freshet_log.own_lock(space, node, if_under);
BEGIN
    DELETE FROM freshet_log.standing WHERE namespace = space AND id = node AND era = latest;
    DELETE FROM freshet_log.member WHERE namespace = space AND id = node AND latest IS NOT NULL;
END $$;

-- This is why they are functions: the planner counts live rows, and would scan a table that it takes for tiny.
-- A function's settings need no session, so they hold through a pooler.
DO $$
DECLARE
    own regprocedure;
BEGIN
    FOR own IN SELECT oid FROM pg_proc WHERE pronamespace = 'freshet_log'::regnamespace AND starts_with(proname, 'own_')
    LOOP
        EXECUTE format('ALTER FUNCTION %s SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off'
            ' SET plan_cache_mode = force_generic_plan', own);
    END LOOP;
END $$;

INSERT INTO freshet_log.format SELECT 1 WHERE NOT EXISTS (SELECT FROM freshet_log.format);
