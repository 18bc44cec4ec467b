-- Keeps what the publisher deletes, and which transaction and statement wrote it.
CREATE TABLE announced (statement_no bigint, xid text, cache text, keys text, provisional boolean);
CREATE SEQUENCE statement_no;

CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE n bigint := nextval('statement_no');
BEGIN
    INSERT INTO announced SELECT n, xid::text, cache, keys, provisional FROM added WHERE cache <> 'markers';
    RETURN NULL;
END $$;

CREATE TRIGGER announce AFTER INSERT ON freshet_log.outbox REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION announce();
