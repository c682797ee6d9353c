"""The web journey inside each SDK."""
import json

from phone import BIRTH, FORM
from support import vitakyc
from support.customer import CHIP
from support.link import Fault

NAME = "Banque </script> de l’Été"


def test_an_account_is_opened_with_every_request_on_the_pinned_transport(app, folder):
    customer = app.phone.customer
    tokens = [app.phone.token, customer.token(jti="next")]
    app.phone.camera.point_at("front")
    phone = app.configure(tokens=tokens, chip_reader=True, chip=CHIP, theme={"name": NAME}).present().load()
    phone.reads(NAME).accept().shows("identity", "identity-in-android").find("[value=passport]").click()
    paste = "return arguments[0].dispatchEvent(new Event('paste', {bubbles: true, cancelable: true}))"
    assert not phone.run(paste, phone.find("[name=document_number]"))
    assert phone.run(paste, phone.find("[name=given_name]"))

    phone.expire_token()
    phone.link.faults.append(Fault("cut", "PATCH", after=5_000))
    phone.type(**FORM, **BIRTH).press("continue").photograph("passport", then="face")
    phone.shows("chip").press("chip.read").reads("selfie.title")
    phone.photograph("selfie", then="moving face").shows("liveness").pose_slowly()
    phone.shows("review").press("review.submit").press("receipt.download")

    [receipt] = phone.until(lambda: app.asked_of_phone, "receipt")
    (folder / receipt["file"]).write_text(receipt["text"])
    vitakyc("audit", "verify", folder / receipt["file"], "--key", customer.site.audit_key)
    phone.press("finish")
    app.ends_with(type="submitted", sessionId=customer.id)

    assert customer.states()["nfc"] == "completed" and len(phone.case()["evidence"]) == 10
    assert {each.headers["user-agent"].split("/")[0] for each in phone.link.exchanges} == {"okhttp"}
    events = [event["name"] for event in app.told("event")]
    assert (events.count("sdk.initialized"), events.count("session.submitted")) == (1, 1)
    assert len(app.told("asked")) == 2 and "W_NETWORK_RETRY" in app.told("warning")


def test_a_wrong_pin_shows_no_page_at_first_and_its_own_screen_later(app, identities):
    link = app.phone.link
    link.show(identities["other"])
    app.configure().present().ends_with(type="error", error={"code": "E_PINNING_FAIL"})
    assert link.bytes_read == 0

    link.show(identities["bank"])
    app.present().load().accept().shows("identity").press("leave").press("finish")
    app.ends_with(type="cancelled", isResumable=True)

    app.phone.driver.get("about:blank")
    link.show(identities["other"])
    before = link.bytes_read
    app.present().load().shows("insecure")
    assert link.bytes_read == before


def test_with_no_network_the_journey_opens_on_its_draft(app):
    phone = app.configure().present().load()
    phone.accept().shows("identity").press("leave").press("finish")
    app.ends_with(type="cancelled", isResumable=True)
    phone.network(False)
    app.present().load().shows("identity").reads("offline.banner")


def test_the_page_can_reach_only_the_appliance(app):
    phone = app.configure().present().load().shows("consent")
    # The page's own messages have small numbers.
    phone.run(
        "answers = {}; const {reply} = VitaKYC; VitaKYC = {reply: (id, one) => reply(id, answers[id] = one)}"
    )
    urls = {901: "/bank/token", 902: "/kyc/../bank/token", 903: "/kyc/%2e%2e/bank", 904: "/kyc/v1/config"}
    for number, path in urls.items():
        message = {"type": "request", "id": number, "method": "GET", "url": phone.origin + path}
        phone.run(
            "vitakyc.post(arguments[0])", json.dumps({**message, "headers": {"X-Tenant-Id": "TN-BANQUEX"}})
        )
    phone.until(lambda: phone.run("return arguments[0].every((id) => answers[id])", list(urls)), "answers")
    answers = phone.run(
        "return arguments[0].map((id) => answers[id].error ?? answers[id].status)", list(urls)
    )
    assert answers == ["E_INVALID_INPUT"] * 3 + [200] and not phone.link.seen("bank")
