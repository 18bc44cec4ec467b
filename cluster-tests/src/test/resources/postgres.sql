-- The services run as this role, since a superuser would walk past the policy below.
CREATE ROLE service LOGIN PASSWORD :password;
GRANT CREATE ON DATABASE :database TO service;

CREATE TABLE item (id integer PRIMARY KEY, replaced bigint NOT NULL, revision bigint NOT NULL);
CREATE TABLE captured (LIKE item INCLUDING ALL);
CREATE TABLE gated (LIKE item INCLUDING ALL);
GRANT SELECT, UPDATE ON item, gated TO service;
ALTER TABLE captured OWNER TO service;

-- A write whose client has given up must not overtake a later one. Each write tells which one it replaced.
CREATE FUNCTION keep_order() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.revision BETWEEN 0 AND OLD.revision THEN
        RAISE 'overtaken';
    END IF;
    NEW.replaced = OLD.revision;
    RETURN NEW;
END $$;

CREATE TRIGGER keep_order BEFORE UPDATE ON item FOR EACH ROW EXECUTE FUNCTION keep_order();
CREATE TRIGGER keep_order BEFORE UPDATE ON captured FOR EACH ROW EXECUTE FUNCTION keep_order();
CREATE TRIGGER keep_order BEFORE UPDATE ON gated FOR EACH ROW EXECUTE FUNCTION keep_order();

-- A write of a negative revision is rolled back at the last moment, by its commit.
CREATE FUNCTION refuse_doomed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'doomed';
END $$;

CREATE CONSTRAINT TRIGGER refuse_doomed AFTER UPDATE ON item
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.revision < 0) EXECUTE FUNCTION refuse_doomed();

-- A gate is the advisory lock (1, id) for a row's loads and (2, id) for its commits. Only the first load waits.
CREATE FUNCTION pass_load_gate(id integer) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF pg_try_advisory_xact_lock(0, id) THEN
        PERFORM pg_advisory_xact_lock_shared(1, id);
    END IF;
    RETURN true;
END $$;

-- A policy is applied to a row that has been read already.
ALTER TABLE gated ENABLE ROW LEVEL SECURITY;
CREATE POLICY load_gate ON gated USING (pass_load_gate(id));

CREATE FUNCTION pass_commit_gate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(2, NEW.id);
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER commit_gate AFTER UPDATE ON gated
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pass_commit_gate();
