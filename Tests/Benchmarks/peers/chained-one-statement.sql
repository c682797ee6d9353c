-- The hash chain in one round trip, so that its lock never waits on the client.
\set session random(1, 4096)
WITH step AS (
  INSERT INTO steps VALUES (:session, 'identity', repeat('x', 230))
  ON CONFLICT (session, name) DO UPDATE SET content = excluded.content RETURNING session),
link AS (
  UPDATE head SET hash = sha256(hash || repeat('x', 330)::bytea) FROM step WHERE only_row RETURNING hash)
INSERT INTO audit (session, line, hash) SELECT :session, repeat('x', 330), hash FROM link;
