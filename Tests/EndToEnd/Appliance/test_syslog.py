"""What a SIEM gets when the journal reaches it by syslog, which carries a record's message and no field."""
import json
import re

from support import refused, wait_for


def fields_in(message):
    pairs = re.findall(r'(\w+)=("(?:[^"\\]|\\.)*"|\S+)', message.rpartition("; event=")[2])
    return {name: json.loads(value) for name, value in pairs}


def test_a_message_alone_gives_an_alerts_code_and_a_whole_checkpoint(new_appliance):
    site = new_appliance()
    customer = site.customer().begin()
    refused(customer.http.with_token("forged").get(customer.path), 401, "E_AUTH_INVALID")
    alert = site.wait_for_record("security.alert")["message"]
    assert 'event="security.alert"' in alert and fields_in(alert)["alert"] == "E_AUTH_INVALID"

    wait_for(lambda: site.entries("security.alert"), "the alert's entry")
    size = len(site.lines())
    message = site.wait_for_record(f"sealed {size} entries")["message"]
    assert "\n" not in message
    assert fields_in(message) == {
        "size": size, "checkpoint": site.caller("core").get("/kyc/v1/audit/checkpoint").text}
