-- Freshet's tables, format 1, for PostgreSQL 13 or later. All namespaces of a database share them.
-- The schema is not called freshet, which would put it first on the search path of a role of that name.
-- Flyway and Liquibase run this file again whenever it changes, so every statement must be safe to repeat.
CREATE SCHEMA IF NOT EXISTS freshet_log;

CREATE TABLE IF NOT EXISTS freshet_log.format (version integer PRIMARY KEY);

CREATE TABLE IF NOT EXISTS freshet_log.counter (
    namespace          text PRIMARY KEY,
    log_id             bigint NOT NULL,
    incarnation        text NOT NULL,
    claimed            bigint NOT NULL,
    published          bigint NOT NULL,
    published_snapshot pg_snapshot NOT NULL,
    clears             bytea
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
    log_id           bigint NOT NULL DEFAULT 0,
    acknowledged     bigint NOT NULL DEFAULT 0,
    suspicion        bigint NOT NULL DEFAULT 0, -- the roll call that the node has yet to answer
    PRIMARY KEY (namespace, id)
) WITH (vacuum_truncate = false);

INSERT INTO freshet_log.format SELECT 1 WHERE NOT EXISTS (SELECT FROM freshet_log.format);
