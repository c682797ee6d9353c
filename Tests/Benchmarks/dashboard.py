"""The dashboard over a year's events. They are written by SQL, and counted by the appliance itself."""
import datetime
import time

from support import ok
from support.traffic import wait_until_counted
from table import figure, show, verdict

SESSIONS, AT_ONCE = 1_000_000, 50_000

# A release of the app comes out every two weeks, and four are in use at a time on each of three platforms.
# Half the sessions send all 13 events, and the others from 2 to 12.
FILL = """
WITH visits AS (
  SELECT 'ksn_' || lpad(n::text, 20, '0') AS id, n,
    now() - interval '1 day' * (1 + 365 * (1 - n / {total}.0)) AS began,
    26 * n / {total} + 3 - floor(4 * random() ^ 2)::int AS release,
    (ARRAY['android', 'android', 'android', 'ios', 'web'])[1 + n % 5] AS platform,
    CASE WHEN random() < 0.8 THEN 'COMPTE_COURANT' ELSE 'COMPTE_BASIQUE' END AS product,
    CASE n % 2 WHEN 0 THEN 13 ELSE 12 - n / 2 % 11 END AS events
  FROM generate_series({first}, {last}) AS n),
script (position, name, step) AS (VALUES
  (1, 'session.started', NULL), (2, 'step.started', 'consent'), (3, 'step.completed', 'consent'),
  (4, 'step.started', 'identity'), (5, 'step.completed', 'identity'), (6, 'step.started', 'document'),
  (7, NULL, 'document'), (8, 'step.completed', 'document'), (9, 'step.started', 'selfie'),
  (10, 'step.completed', 'selfie'), (11, 'step.started', 'liveness'), (12, 'step.completed', 'liveness'),
  (13, 'session.submitted', NULL)),
used AS (INSERT INTO vitakyc.usage (session, events) SELECT id, events FROM visits),
noted AS (INSERT INTO vitakyc.uncounted (session) SELECT id FROM visits)
INSERT INTO vitakyc.events (
  session, id, name, happened_at, received_at, product_code, platform, sdk_version, app_version, payload)
SELECT id, int4send(position),
  coalesce(name, (ARRAY['step.error', 'capture.quality.low', 'network.retry'])[1 + n % 3]),
  began + position * interval '10s', began + position * interval '10s', product, platform,
  '2.' || release / 6 || '.0', '4.' || release || '.0',
  CASE WHEN name = 'step.completed'
      THEN jsonb_build_object('step_name', step, 'duration_ms', (4e3 * exp(2 * (random() + random())))::int)
    WHEN name IS NOT NULL THEN jsonb_build_object('step_name', step)
    WHEN n % 3 = 0 THEN '{{"step_name": "document", "error_code": "E_PERM_CAMERA"}}'
    WHEN n % 3 = 1 THEN '{{"capture_type": "front"}}' ELSE '{{"endpoint": "uploads"}}' END
FROM visits, LATERAL (SELECT * FROM script WHERE position <= events OFFSET 0) AS sent
"""


def fills():
    for first in range(0, SESSIONS, AT_ONCE):
        yield FILL.format(total=SESSIONS, first=first, last=first + AT_ONCE - 1)


def add_events(site):
    for statement in fills():
        site.sql(statement)
    wait_until_counted(site, 3600)


def measure(site, rounds):
    staff, month = site.staff("supervisor"), datetime.date.today() - datetime.timedelta(30)
    counts = ok(staff.get("/kyc/v1/funnel"))
    assert (counts["sessions"]["started"], counts["sessions"]["submitted"]) == (SESSIONS, SESSIONS // 2)
    for work, path in {
        "Funnel, the whole year": "funnel",
        "Funnel, 30 days": f"funnel?from={month}",
        "Funnel, the year on one platform": "funnel?platform=android",
        "Regressions": "funnel/regressions",
        "Backlog": "backlog",
    }.items():
        times = []
        for _ in range(4 * rounds):
            # Under the limit on one person's requests.
            time.sleep(0.05)
            # Not through `staff.get`, which would add the time to check the reply against its schema.
            start = time.monotonic()
            reply = staff.pool.get(f"{staff.origin}/kyc/v1/{path}", headers=staff.headers)
            times.append(1000 * (time.monotonic() - start))
            ok(reply)
        show(work, figure(times, " ms"), "", "", verdict("under 300 ms", max(times) < 300))
