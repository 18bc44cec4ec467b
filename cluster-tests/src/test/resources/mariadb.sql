-- As postgres.sql, without the gates.
CREATE TABLE :table (id integer PRIMARY KEY, replaced bigint NOT NULL, revision bigint NOT NULL);

CREATE TRIGGER :table_keep_order BEFORE UPDATE ON :table FOR EACH ROW BEGIN
    IF NEW.revision BETWEEN 0 AND OLD.revision THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'overtaken';
    END IF;
    SET NEW.replaced = OLD.revision;
END;

CREATE TRIGGER :table_refuse_doomed AFTER UPDATE ON :table FOR EACH ROW BEGIN
    IF NEW.revision < 0 THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'doomed';
    END IF;
END;
