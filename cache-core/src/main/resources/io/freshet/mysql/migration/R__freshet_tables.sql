-- Freshet's tables, format 1, for MySQL 8.0.29 and MariaDB 10.6 or later. All namespaces of a database share them.
-- These statements commit one by one, and Flyway and Liquibase run them again whenever this file changes, so each
-- must be safe to repeat.
DELIMITER $$

-- A routine keeps the mode that it was created in.
SET @freshet_sql_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'
$$

CREATE TABLE IF NOT EXISTS freshet_format (
    version INT NOT NULL PRIMARY KEY
) ENGINE = InnoDB
$$

CREATE TABLE IF NOT EXISTS freshet_counter (
    namespace   VARCHAR(64) NOT NULL PRIMARY KEY,
    log_id      BIGINT NOT NULL,
    incarnation VARCHAR(64) NOT NULL,
    tick        BIGINT NOT NULL,
    claimed     BIGINT NOT NULL,
    published   BIGINT NOT NULL,
    first_id    BIGINT NOT NULL DEFAULT 0,
    clears      MEDIUMBLOB,
    last_rounds MEDIUMBLOB
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
$$

-- Only freshet_append may add rows. Those of one statement have the same origin.
CREATE TABLE IF NOT EXISTS freshet_outbox (
    id          BIGINT NOT NULL PRIMARY KEY,
    origin      BIGINT NOT NULL,
    namespace   VARCHAR(64) NOT NULL,
    write_id    BIGINT NOT NULL,
    cache       VARCHAR(128) NOT NULL,
    key_lines   LONGTEXT,
    provisional BOOLEAN NOT NULL,
    CONSTRAINT freshet_cache_name CHECK (LENGTH(cache) BETWEEN 1 AND 128)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
$$

CREATE TABLE IF NOT EXISTS freshet_member (
    namespace        VARCHAR(64) NOT NULL,
    id               BIGINT NOT NULL,
    max_staleness_ms BIGINT NOT NULL,
    log_id           BIGINT NOT NULL DEFAULT 0,
    acknowledged     BIGINT NOT NULL DEFAULT 0,
    suspicion        BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (namespace, id)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
$$

CREATE TABLE IF NOT EXISTS freshet_capture (
    namespace VARCHAR(64) NOT NULL,
    name      VARCHAR(255) NOT NULL,
    revision  BIGINT NOT NULL,
    content   LONGTEXT NOT NULL,
    PRIMARY KEY (namespace, name)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
$$

-- The keys are one on each line, and NULL clears the cache. A provisional clear promises that the same write will
-- name its keys in a later row.
--
-- A row's id is a tick: UUID_SHORT() without the server id. Publishers stop looking at ids that are more than 256
-- ticks old, so a row that took longer to insert moves up. The third move is to where they always look.
CREATE PROCEDURE IF NOT EXISTS freshet_append(
    p_namespace VARCHAR(64) CHARACTER SET utf8mb4,
    p_write_id BIGINT,
    p_cache VARCHAR(128) CHARACTER SET utf8mb4,
    p_keys LONGTEXT CHARACTER SET utf8mb4,
    p_provisional BOOLEAN)
MODIFIES SQL DATA SQL SECURITY DEFINER
BEGIN
    DECLARE v_id BIGINT DEFAULT UUID_SHORT() & 72057594037927935;
    DECLARE v_late BIGINT;
    DECLARE v_moves INT DEFAULT 0;
    INSERT INTO freshet_outbox (id, origin, namespace, write_id, cache, key_lines, provisional)
    VALUES (v_id, (CONNECTION_ID() & 4294967295) * 1000000000 + UNIX_TIMESTAMP(NOW(6)) % 1000 * 1000000,
        p_namespace, p_write_id, p_cache, p_keys, p_provisional);
    WHILE UUID_SHORT() & 72057594037927935 > v_id + 256 DO
        SET v_late = v_id, v_moves = v_moves + 1;
        SET v_id = (UUID_SHORT() & 72057594037927935) + IF(v_moves < 3, 0, 4611686018427387904);
        UPDATE freshet_outbox FORCE INDEX (PRIMARY) SET id = v_id WHERE id = v_late;
    END WHILE;
END
$$

-- These four let any writer invalidate in its own transaction. They need no right on the tables.
CREATE PROCEDURE IF NOT EXISTS freshet_clear(
    p_namespace VARCHAR(64) CHARACTER SET utf8mb4,
    p_cache VARCHAR(128) CHARACTER SET utf8mb4)
MODIFIES SQL DATA SQL SECURITY DEFINER
CALL freshet_append(p_namespace, 0, p_cache, NULL, FALSE)
$$

-- An application may hold a key that is too long under its hash, which only a clear reaches.
CREATE PROCEDURE IF NOT EXISTS freshet_invalidate_parts(
    p_namespace VARCHAR(64) CHARACTER SET utf8mb4,
    p_cache VARCHAR(128) CHARACTER SET utf8mb4,
    p_parts LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
MODIFIES SQL DATA SQL SECURITY DEFINER
BEGIN
    DECLARE v_key, v_part LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
    DECLARE v_slash CHAR(1) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT _utf8mb4 X'5C';
    DECLARE v_place INT DEFAULT 0;
    IF NOT COALESCE(JSON_VALID(p_parts) AND JSON_TYPE(p_parts) = 'ARRAY', FALSE) THEN
        SIGNAL SQLSTATE '22023' SET MESSAGE_TEXT = 'The parts of a key must be a JSON array';
    END IF;
    WHILE v_place < JSON_LENGTH(p_parts) AND COALESCE(LENGTH(v_key), 0) <= 4096 DO
        SET v_part = JSON_EXTRACT(p_parts, CONCAT('$[', v_place, ']'));
        SET v_part = IF(v_part = 'null', CONCAT(v_slash, 'N'),
            REPLACE(REPLACE(REPLACE(REPLACE(JSON_UNQUOTE(v_part),
                v_slash, CONCAT(v_slash, v_slash)),
                ',', CONCAT(v_slash, ',')),
                _utf8mb4 X'0A', CONCAT(v_slash, 'n')),
                _utf8mb4 X'00', CONCAT(v_slash, '0')));
        SET v_key = CONCAT_WS(',', v_key, v_part), v_place = v_place + 1;
    END WHILE;
    SET v_key = COALESCE(v_key, CONCAT(v_slash, 'E'));
    CALL freshet_append(p_namespace, 0, p_cache, IF(LENGTH(v_key) <= 4096, v_key, NULL), FALSE);
END
$$

CREATE PROCEDURE IF NOT EXISTS freshet_invalidate(
    p_namespace VARCHAR(64) CHARACTER SET utf8mb4,
    p_cache VARCHAR(128) CHARACTER SET utf8mb4,
    p_part LONGTEXT CHARACTER SET utf8mb4)
MODIFIES SQL DATA SQL SECURITY DEFINER
CALL freshet_invalidate_parts(p_namespace, p_cache, JSON_ARRAY(LEFT(p_part, 4097)))
$$

CREATE PROCEDURE IF NOT EXISTS freshet_invalidate_tag(
    p_namespace VARCHAR(64) CHARACTER SET utf8mb4,
    p_tag LONGTEXT CHARACTER SET utf8mb4)
MODIFIES SQL DATA SQL SECURITY DEFINER
CALL freshet_invalidate(p_namespace, '#tags', p_tag)
$$

INSERT IGNORE INTO freshet_format SELECT 1 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM freshet_format)
$$

SET sql_mode = @freshet_sql_mode
$$

DELIMITER ;
