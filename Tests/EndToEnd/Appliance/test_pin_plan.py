"""`pki plan`: changing the certificate that apps pin."""
import json
from types import SimpleNamespace

import pytest

from support import pki, vitakyc


def day(offset):
    return pki.in_days(offset).date().isoformat()


@pytest.fixture
def bank(folder):
    root = pki.issue(folder, None, "Root", is_ca=True, days=(-1, 900))
    current, following = (pki.issue(folder, root, "kyc", days=days) for days in ((-9, 100), (9, 400)))

    def plan(apps, *options, status=0, to=following.cert):
        (folder / "apps.json5").write_text(json.dumps({"apps": apps}))
        result = vitakyc(
            "pki", "plan", "--current", current.cert, "--next", to, "--apps", folder / "apps.json5", "--json",
            *options, status=status)
        return result.stderr if status == 2 else json.loads(result.stdout)
    old = {"name": "4.11", "pins": [pki.pin(current)]}
    new = {"name": "4.12", "pins": [pki.pin(current), pki.pin(following)]}
    return SimpleNamespace(root=root, current=current, following=following, plan=plan, old=old, new=new)


def test_the_dates_count_from_a_switch_two_weeks_before_the_end(bank):
    plan = bank.plan([bank.new])
    assert [(step["step"], step["date"]) for step in plan["steps"]] == [
        ("T-60", day(26)), ("T-30", day(56)), ("T-0", day(86)), ("T+60", day(146))]
    assert (plan["safe"], plan["earliest_switch"]) == (True, day(10))


def test_an_app_with_only_the_current_pin_is_locked_out_until_it_is_retired(bank):
    plan = bank.plan([bank.old, bank.new], status=1)
    assert [app["after_switch"] for app in plan["apps"]] == ["locked_out", "connects"]
    assert "4.11" in plan["problems"][0] and "earliest_switch" not in plan
    apps = [{**bank.old, "retired": day(50)}, bank.new]
    assert bank.plan(apps, "--switch", day(49), status=1)["earliest_switch"] == day(50)
    assert bank.plan(apps, "--switch", day(50))["apps"][0]["after_switch"] == "retired"
    assert "Every listed app" in bank.plan(apps[:1], status=1)["problems"][0]


def test_keeping_the_key_or_pinning_the_ca_locks_nobody_out(bank, folder):
    assert [step["step"] for step in bank.plan([bank.old], to=bank.current.key)["steps"]] == ["T-0"]
    app = {"name": "4.10", "pins": [pki.pin(bank.root).removeprefix("sha256/")]}
    assert bank.plan([app], to=pki.bundle(folder, bank.root, bank.following))["safe"]
    assert not bank.plan([app], status=1)["safe"]


@pytest.mark.parametrize("offset, told", [(5, "valid only from"), (101, "ends before"), (-1, "is past")])
def test_the_switch_must_fall_within_both_certificates(bank, offset, told):
    assert told in bank.plan([bank.new], "--switch", day(offset), status=1)["problems"][0]


@pytest.mark.parametrize("apps, told", [
    ([], "apps must"), ([{"name": "a"}], "apps[0].pins"),
    ([{"name": "a", "pins": ["sha256/AAAA"]}], "pki pin"),
    ([{"name": "a", "pins": [], "retired": "01/02/2030"}], "YYYY-MM-DD"),
    ([{"name": "a", "pins": [], "retird": "2030-01-02"}], "did you mean"),
])
def test_a_doubtful_list_of_apps_gives_no_verdict(bank, apps, told):
    assert told in bank.plan(apps, status=2)
