"""Invented visits, sent as an SDK sends them, for the dashboard to count."""
import random
import time

from .client import ok
from .customer import event
from .system import wait_for

DAY = 86_400
# Each step's usual seconds, and the share of customers who give up there.
STEPS = {
    "consent": (14, 0.03),
    "identity": (85, 0.07),
    "document": (48, 0.11),
    "nfc": (26, 0.06),
    "selfie": (17, 0.04),
    "liveness": (21, 0.05),
}
ERRORS = {"document": "E_PERM_CAMERA", "selfie": "E_PERM_CAMERA", "nfc": "W_NFC_UNAVAILABLE"}


def funnel(site, query=""):
    return ok(site.staff("supervisor").get(f"/kyc/v1/funnel?{query}"))


def regressions(site):
    return ok(site.staff("supervisor").get("/kyc/v1/funnel/regressions"))


def wait_until_counted(site, seconds=5):
    waiting = "SELECT min(due_at) <= now() FROM vitakyc.uncounted"
    wait_for(lambda: not site.sql(waiting)[0][0], "the events to be counted", seconds)


def visitor(site, product="COMPTE_COURANT", *, sdk="android/2.0.0", app="4.12.0", **options):
    """A customer with an open session."""
    customer = site.customer(product, **options)
    token = customer.token(risk_context={"app_version": app})
    customer.http = customer.http.with_token(token).with_headers({"X-VitaKYC-SDK": sdk})
    ok(customer.open(), 201)
    return customer


def at(moment, name, **payload):
    return {**event(name), "at": int(moment * 1000), "payload": payload}


def journey(dice, clock, steps):
    yield at(clock, "session.started")
    for index, (step, (seconds, drop)) in enumerate(steps.items()):
        yield at(clock, "step.started", step_name=step, step_index=index)
        took = seconds * dice.lognormvariate(0, 0.5)
        clock += took
        if step in ("document", "selfie"):
            for count in range(dice.choice([0, 0, 0, 0, 1, 2])):
                yield at(clock, "capture.quality.low", capture_type=step, retry_count=count + 1)
        if dice.random() < 0.06:
            yield at(clock, "network.retry", endpoint="uploads" if index > 1 else "steps", attempt=1)
        if step == "liveness" and dice.random() < 0.15:
            yield at(clock, "liveness.failed", attempt=1)
        if dice.random() < drop:
            if dice.random() < 0.6:
                yield at(clock, "step.error", step_name=step, error_code=ERRORS.get(step, "E_UNAVAILABLE"))
            else:
                yield at(clock, "session.cancelled", step_name=step)
            return
        if step == "liveness":
            yield at(clock, "liveness.detected", attempt=1)
        yield at(clock, "step.completed", step_name=step, duration_ms=int(took * 1000))
    yield at(clock, "session.submitted")


def play_month(site, sessions=600):
    """Thirty days on three platforms. For the last twelve, Android's app 4.13.0 fails at the selfie."""
    dice, now = random.Random(1), time.time()
    for _ in range(sessions):
        age, platform = dice.triangular(0.02, 30, 4), dice.choice(["android"] * 3 + ["ios", "web"])
        app = None if platform == "web" else "4.13.0" if age < 12 else "4.12.0" if age < 22 else "4.11.2"
        steps = {name: step for name, step in STEPS.items() if name != "nfc" or platform != "web"}
        if (platform, app) == ("android", "4.13.0"):
            steps["selfie"] = (29, 0.35)
        product = "COMPTE_COURANT" if dice.random() < 0.85 else "COMPTE_BASIQUE"
        if product == "COMPTE_BASIQUE":
            steps = dict(list(steps.items())[:3])
        sdk = f"{platform}/{'2.1.0' if age < 6 and platform != 'android' else '2.0.0'}"
        customer = visitor(site, product, sdk=sdk, app=app)
        ok(customer.post_events(*journey(dice, now - age * DAY, steps)), 202)
    wait_until_counted(site, 30)
