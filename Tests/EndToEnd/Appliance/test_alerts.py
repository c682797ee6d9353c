"""Security alerts, and the rate limits that keep a flood from filling the log."""
import json
import time

from support import ok, refused, wait_for
from support.tokens import lifetime


def journal_alerts(site):
    return [record["alert"] for record in site.journal() if "alert" in record]


def logged_alerts(site):
    return [entry["data"] for entry in site.entries("security.alert")]


def test_a_bad_token_and_a_wrong_user_raise_alerts_and_an_expired_token_does_not(new_appliance):
    site = new_appliance()
    customer = site.customer().begin()
    tokens = [
        customer.token(**lifetime(-900, -90)), customer.token(aud="planted"), customer.token(sub="planted")]
    for token, status in zip(tokens, [401, 401, 403]):
        ok(customer.http.with_token(token).get(customer.path), status)
    wait_for(lambda: len(logged_alerts(site)) >= 2, "the alerts")
    site.stop()
    assert journal_alerts(site) == ["E_AUTH_INVALID", "E_USER_MISMATCH"]
    assert [alert["code"] for alert in logged_alerts(site)] == ["E_AUTH_INVALID", "E_USER_MISMATCH"]
    assert "planted" not in json.dumps([site.entries(), site.journal()])


def test_past_ten_a_minute_alerts_of_one_code_are_counted_into_a_summary(new_appliance):
    site = new_appliance()
    customer = site.customer().begin()
    for number in range(35):
        refused(customer.http.with_token(f"forged{number}").get(customer.path), 401, "E_AUTH_INVALID")
    refused(site.customer().http.get(customer.path), 403, "E_USER_MISMATCH")
    # The summary is due at the end of the minute, or when the appliance stops.
    site.stop()
    forged = [alert for alert in logged_alerts(site) if alert["code"] == "E_AUTH_INVALID"]
    assert [alert.get("count", 1) for alert in forged] == [1] * 10 + [25]
    assert journal_alerts(site).count("E_AUTH_INVALID") == 11
    assert journal_alerts(site).count("E_USER_MISMATCH") == 1


SLOW = {"limits": {"requests_per_second": 1, "request_burst": 5}}


def until_limited(send):
    """How many requests passed before the first 429, and that reply."""
    for passed in range(20):
        if (reply := send()).status_code == 429:
            refused(reply, 429)
            return passed, reply
    raise AssertionError("never limited")


def test_each_session_has_its_own_rate_which_a_new_token_does_not_reset(new_appliance):
    site = new_appliance(SLOW)
    customer = site.customer()
    passed, reply = until_limited(
        lambda: customer.http.with_token(customer.token(jti=str(time.time()))).put(customer.path, {}))
    assert passed >= 5
    ok(site.customer().open(), 201)
    time.sleep(int(reply.headers["Retry-After"]))
    ok(customer.open())


def test_the_rate_is_checked_before_the_body(new_appliance):
    customer = new_appliance(SLOW).customer()
    assert until_limited(lambda: customer.http.put(customer.path, data=b"{"))[0] >= 5


def test_bad_tokens_share_one_budget_and_spend_nobody_elses(new_appliance):
    site = new_appliance(SLOW)
    customer = site.customer()
    forged = (customer.token(aud=str(number)) for number in range(20))
    assert until_limited(lambda: customer.http.with_token(next(forged)).get(customer.path))[0] >= 5
    ok(customer.open(), 201)


def test_core_and_monitor_have_no_rate_limit(new_appliance):
    site = new_appliance(SLOW)
    for _ in range(30):
        ok(site.caller("core").get("/kyc/v1/cases"))
        ok(site.caller("monitor").get("/readyz"))
