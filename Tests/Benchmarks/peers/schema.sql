-- What a bank would write with no appliance: a row for each step, and an audit table that is read by session.
CREATE TABLE steps (session bigint, name text, content text NOT NULL, PRIMARY KEY (session, name))
  WITH (fillfactor = 90);
CREATE TABLE audit (index bigserial PRIMARY KEY, session bigint NOT NULL, line text NOT NULL, hash bytea);
CREATE INDEX ON audit (session, index);
CREATE TABLE head (only_row boolean PRIMARY KEY, hash bytea NOT NULL) WITH (fillfactor = 10);
INSERT INTO head VALUES (true, '');

CREATE TABLE files (id bigserial PRIMARY KEY, bytes bytea NOT NULL);
ALTER TABLE files ALTER bytes SET STORAGE EXTERNAL;
