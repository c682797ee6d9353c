-- The same in one round trip.
\set session random(1, 4096)
WITH step AS (
  INSERT INTO steps VALUES (:session, 'identity', repeat('x', 230))
  ON CONFLICT (session, name) DO UPDATE SET content = excluded.content)
INSERT INTO audit (session, line) VALUES (:session, repeat('x', 330));
