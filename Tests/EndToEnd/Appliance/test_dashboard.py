"""The funnel, the backlog, the time to a decision, and regressions."""
import collections
import datetime
import random
import re
import time
import zoneinfo
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest

from support import ok, refused, wait_for
from support.cases import applicant, confirm, decide, settle
from support.customer import event
from support.operations import back_up, erase, restore, sealed_folder, wait_until_sealed
from support.system import ROOT
from support.traffic import DAY, STEPS, at, funnel, journey, regressions, visitor, wait_until_counted


@pytest.fixture
def site(new_appliance):
    return new_appliance()


def send(customer, *events):
    ok(customer.post_events(*events), 202)


def started(step):
    return event("step.started", step_name=step)


def completed(step, **more):
    return event("step.completed", step_name=step, **more)


def counted(site, query=""):
    wait_until_counted(site)
    return funnel(site, query)


def step_of(counts, name, fields=("started", "completed", "dropped")):
    step = next(step for step in counts["steps"] if step["name"] == name)
    return tuple(step[field] for field in fields)


def test_sessions_are_counted_and_not_their_events(site):
    assert step_of(funnel(site), "selfie", ["started", "median_ms"]) == (0, None)
    twice, stuck, gone, backwards = (visitor(site) for _ in range(4))
    repeated = started("selfie")
    send(twice, repeated, started("selfie"), completed("selfie", duration_ms=4000))
    send(twice, repeated, completed("selfie", duration_ms=900_000), event("session.submitted"))
    denied = {"step_name": "selfie", "error_code": "E_PERM_CAMERA"}
    send(stuck, started("selfie"), event("step.error", **denied), event("step.error", **denied))
    send(
        stuck, event("step.error", error_code="E_TRABELSI"), event("network.retry", endpoint="/v1/uploads/x")
    )
    send(gone, started("selfie"), event("session.cancelled"), event("step.error", **denied))
    send(gone, event("capture.quality.low", capture_type="front"), event("liveness.failed"))
    send(backwards, completed("selfie", duration_ms=60_000))
    assert step_of(counted(site), "selfie") == (3, 2, 2)
    send(backwards, started("selfie"))

    counts = counted(site)
    assert counts["sessions"] == {"started": 4, "submitted": 1, "cancelled": 1}
    assert step_of(counts, "selfie") + step_of(counts, "selfie", ["under_way"]) == (4, 2, 2, 1)
    assert step_of(counts, "selfie", ["median_ms", "p90_ms"]) == pytest.approx((4000, 60_000), rel=0.05)
    assert counts["errors"] == [
        {"step": "selfie", "code": "E_PERM_CAMERA", "sessions": 2, "events": 3},
        {"step": None, "code": None, "sessions": 1, "events": 1},
    ]
    once = {"sessions": 1, "events": 1}
    assert counts["quality"] == [{"capture_type": "front", **once}]
    assert counts["retries"] == [{"endpoint": "uploads", **once}]
    assert counts["liveness"] == {"detected": {"sessions": 0, "events": 0}, "failed": once}


def test_a_session_belongs_to_the_day_and_release_of_its_first_event(site):
    tunis = datetime.datetime.now(zoneinfo.ZoneInfo("Africa/Tunis")) - datetime.timedelta(3)
    midnight = tunis.replace(hour=0, minute=0, second=0, microsecond=0)
    day, eve = midnight.date(), midnight.date() - datetime.timedelta(1)
    late = visitor(site, sdk="ios/2.10.0", app="4.13")
    send(late, at(midnight.timestamp(), "step.completed", step_name="consent"))
    send(visitor(site, "COMPTE_BASIQUE", sdk="ios/2.9.0"), started("consent"))
    send(visitor(site, sdk=None, app="Yasmine"), started("consent"))
    assert step_of(counted(site, f"from={day}&to={day}"), "consent") == (0, 1, 0)
    send(late, at(midnight.timestamp() - 1, "step.started", step_name="consent"))
    assert counted(site, f"from={day}&to={day}")["by_day"] == []
    assert step_of(funnel(site, f"to={eve}"), "consent") == (1, 1, 0)

    counts = funnel(site)
    assert [(each["day"], each["started"]) for each in counts["by_day"]][0] == (str(eve), 1)
    assert {each["platform"]: each["started"] for each in counts["by_platform"]} == {"ios": 2, None: 1}
    assert [each["product_code"] for each in counts["by_product"]] == ["COMPTE_COURANT", "COMPTE_BASIQUE"]
    assert [each["sdk_version"] for each in counts["by_sdk_version"]] == [None, "2.10.0", "2.9.0"]
    assert [each["app_version"] for each in counts["by_app_version"]] == ["4.13.0", "4.12.0"]
    for query, sessions in {
        "platform=ios": 2,
        "platform=web": 0,
        "platform=ios&sdk_version=2.9": 1,
        "app_version=4.13.0": 1,
        "product_code=COMPTE_BASIQUE": 1,
        f"from={day}T12:00:00Z": 2,
        "from=0001-01-01&to=9999-12-31&platform=": 3,
    }.items():
        assert funnel(site, query)["sessions"]["started"] == sessions, query


def test_past_twenty_sdk_versions_in_a_day_a_new_one_counts_as_unknown(site):
    for releases in ([f"ios/3.0.{patch}" for patch in range(21)], ["ios/4.0.0", "web/4.0.0"]):
        for release in releases:
            send(visitor(site, sdk=release), started("consent"))
        groups = counted(site)["by_sdk_version"]
    assert [(each["platform"], each["sdk_version"], each["started"]) for each in groups[20:]] == [
        ("ios", None, 2),
        ("web", "4.0.0", 1),
    ]


def test_two_appliances_agree_with_a_plain_count_through_a_crash_and_a_recount(site, new_appliance):
    other, dice = new_appliance(beside=site), random.Random(7)
    journeys = {visitor(site): list(journey(dice, time.time() - 600, STEPS)) for _ in range(20)}
    twins = {each: other.customer(session=each.id, sub=each.sub) for each in journeys}
    parcels = [
        (dice.choice([customer, twins[customer]]), events[start:][:4])
        for customer, events in journeys.items()
        for start in range(0, len(events), 3)
    ]
    dice.shuffle(parcels)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda parcel: send(parcel[0], *parcel[1]), parcels[::2]))
        other.kill().start()
        list(threads.map(lambda parcel: send(parcel[0], *parcel[1]), parcels[1::2]))

    sent = collections.Counter(
        (each["name"], each["payload"].get("step_name")) for events in journeys.values() for each in events
    )
    counts = counted(site)
    for step in STEPS:
        starts, ends = sent["step.started", step], sent["step.completed", step]
        assert step_of(counts, step) == (starts, ends, starts - ends)
    assert sum(each["events"] for each in counts["quality"]) == sent["capture.quality.low", None]
    assert funnel(other) == counts

    site.sql("UPDATE vitakyc.tallies SET counts = '\\xffffffffffffffffffffff01'")
    assert funnel(site)["sessions"]["started"] == 0
    site.sql(re.search(r"```sql\n(.*?)```", (ROOT / "docs/staff/dashboard.md").read_text(), re.S)[1])
    assert counted(other) == counts


def test_events_are_taken_while_counting_is_held_up(site):
    customer = visitor(site)
    with psycopg2.connect(site.admin_url) as frozen:
        frozen.cursor().execute("SELECT FROM vitakyc.counting FOR UPDATE")
        send(customer, started("consent"))
        lag = re.compile(r"^vitakyc_funnel_lag_seconds (?!0$)", re.M)
        wait_for(lambda: lag.search(site.caller("monitor").get("/metrics").text), "the lag to show")
        assert funnel(site)["sessions"]["started"] == 0
    frozen.close()
    assert counted(site)["sessions"]["started"] == 1


def test_the_backlog_and_the_answers_follow_the_cases_and_outlive_an_erasure(new_appliance):
    # A case that was sent back is kept as long as a decided one.
    site = new_appliance({"retention": {"decided_years": 0}})
    approved, rejected, sent_back, pending, waiting, erased = (applicant(site).finish() for _ in range(6))
    send(erased, started("identity"))
    time.sleep(1)
    settle(approved)
    ok(decide(rejected, "approve"))
    ok(confirm(rejected, False))
    settle(rejected, "reject")
    for customer in (sent_back, erased):
        ok(decide(customer, "resubmit", steps=["document"]))
    ok(decide(pending, "reject"))
    erase(site, erased)

    backlog = ok(site.staff("agent").get("/kyc/v1/backlog"))
    piles = [backlog[name]["count"] for name in ("checking", "to_decide", "to_confirm", "sent_back")]
    assert piles == [0, 1, 1, 1] and sum(backlog["by_risk"].values()) == 2
    assert (
        backlog["to_decide"]["oldest"]
        == ok(site.caller("core").get(f"/kyc/v1/cases/{waiting.id}"))["submitted_at"]
    )
    assert ok(site.staff("agent").get("/kyc/v1/backlog?product_code=OTHER"))["to_decide"]["oldest"] is None
    wait_for(lambda: funnel(site)["decisions"]["sent_back"] == 2, "the answers", 5)
    counts = counted(site)
    [day] = counts["decisions"]["by_day"]
    assert (day["approved"], day["rejected"], day["day"]) == (1, 1, counts["today"])
    assert 1 <= day["median_seconds"] <= 60 and step_of(counts, "identity") == (1, 0, 1)
    assert funnel(site, "product_code=COMPTE_COURANT")["decisions"]["by_day"] == []

    site.sql("UPDATE vitakyc.sessions SET submitted_at = now() - interval '5h' WHERE id = %s", waiting.id)
    ages = ok(site.staff("agent").get("/kyc/v1/backlog"))["by_age"]
    assert {age["under_hours"]: age["count"] for age in ages} == {1: 1, 4: 0, 24: 1, 72: 0, None: 0}


@pytest.mark.slow
def test_an_answer_that_a_restore_takes_out_of_the_log_is_no_longer_counted(site, new_appliance):
    def answers():
        return [funnel(site)["decisions"][name] for name in ("approved", "sent_back")]

    other, case = new_appliance(beside=site), applicant(site).finish()
    wait_until_sealed(other)
    other.stop()
    roll_back = back_up(site)
    settle(case)
    site.stop()
    roll_back()
    case.site = other.start()
    ok(decide(case, "resubmit", steps=["document"]))
    wait_for(lambda: funnel(other)["decisions"]["sent_back"], "the answer")
    restore(site, "--also", sealed_folder(other.stop()))
    site.start()
    wait_for(lambda: answers() == [1, 0], "the answers of the branch that won")


@pytest.mark.slow
def test_a_release_is_judged_once_its_sessions_have_had_their_hour(site):
    def play(app, moment, finishing):
        for number in range(32):
            names = ["step.started", "step.completed", "session.submitted"][: 3 if number < finishing else 1]
            send(visitor(site, app=app), *(at(moment, name, step_name="selfie") for name in names))

    play("4.9.0", time.time() - 2 * DAY, 31)
    play("4.10.0", time.time(), 12)
    wait_until_counted(site)
    assert regressions(site) == {"compared": 0, "items": []}

    site.sql(
        """UPDATE vitakyc.events SET received_at = received_at - interval '1h';
        UPDATE vitakyc.uncounted SET due_at = due_at - interval '1h'"""
    )
    assert step_of(counted(site), "selfie", ["dropped", "under_way"]) == (21, 0)
    [found] = regressions(site)["items"]
    where = {
        "release": "app",
        "platform": "android",
        "version": "4.10.0",
        "step": "selfie",
        "phase": "during",
    }
    assert found.items() >= {**where, "baseline_versions": ["4.9.0"], "lost_sessions": 19}.items()
    assert (found["drop_rate"], found["baseline_drop_rate"]) == (0.625, 0.0313)
    labels = ",".join(f'{name}="{value}"' for name, value in where.items())
    monitor = site.stop().start().caller("monitor")
    sample = f"vitakyc_regression_lost_sessions{{{labels}}} 19\n"
    wait_for(lambda: sample in monitor.get("/metrics").text, "the metric")


def test_who_may_read_them(demo, customer):
    for path in ("/kyc/v1/funnel", "/kyc/v1/funnel/regressions", "/kyc/v1/backlog"):
        ok(demo.staff("compliance").get(path))
        refused(demo.staff("auditor").get(path), 403, "E_ROLE_FORBIDDEN")
        for caller in (customer.http, demo.caller("core")):
            refused(caller.get(path), 403, "E_CALLER_FORBIDDEN")
    refused(demo.staff("agent").get("/kyc/v1/funnel"), 403, "E_ROLE_FORBIDDEN")


@pytest.mark.parametrize(
    "query",
    ["from=2026-02-30", "to=hier", "to=2026-01-01&from=2026-01-02", "platform=Nokia", "sdk_version=2.x"]
    + ["app_version=%00", "product_code=a%20b"],
)
def test_a_bad_filter_is_named(demo, query):
    refused(demo.staff("supervisor").get(f"/kyc/v1/funnel?{query}"), 422, field=query.partition("=")[0])
