-- A step and its audit row, of the sizes that the appliance writes, in an ordinary transaction.
\set session random(1, 4096)
BEGIN;
INSERT INTO steps VALUES (:session, 'identity', repeat('x', 230))
  ON CONFLICT (session, name) DO UPDATE SET content = excluded.content;
INSERT INTO audit (session, line) VALUES (:session, repeat('x', 330));
COMMIT;
