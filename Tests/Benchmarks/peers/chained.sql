-- The same in a hash chain. The head is locked last, so that it is held for as short a time as can be.
\set session random(1, 4096)
BEGIN;
INSERT INTO steps VALUES (:session, 'identity', repeat('x', 230))
  ON CONFLICT (session, name) DO UPDATE SET content = excluded.content;
WITH link AS (UPDATE head SET hash = sha256(hash || repeat('x', 330)::bytea) WHERE only_row RETURNING hash)
INSERT INTO audit (session, line, hash) SELECT :session, repeat('x', 330), hash FROM link;
COMMIT;
