"""The examples of docs/integrator/integration.md, as they are printed."""
import base64
import json
import threading
import time
from wsgiref.simple_server import make_server

import jwt
import pytest
import requests

from phone import BIRTH, FORM
from runbook import Runbook
from support import IDENTITY, ok, samples
from support.client import connection_pool
from support.customer import CHIP

GUIDE = Runbook("integrator/integration.md")
SCRIPT = "/kyc/web/v2/vitakyc.min.js"


def serve(phone, html, query=""):
    head = '<!doctype html><html lang="fr"><meta charset="utf-8"><link rel="icon" href="data:,">'
    page = ("text/html", (head + html).encode())
    phone.link.pages.update({"/page": page, f"/page{query}": page})
    phone.driver.get(f"{phone.origin}/page{query}")
    return phone


def test_the_banks_link_opens_the_journey_and_is_renewed_for_a_day(new_phone, demo):
    bank, key = {}, (demo.signer.key, demo.signer.kid)
    for heading in ("Minting a token and a link", "Renewing a token"):
        exec(GUIDE.blocks(heading, "python")[0], bank)
    phone, application = new_phone(locale="en"), bank["new_application"]("user:5f3a7b2c", "COMPTE_BASIQUE")
    link = bank["start_link"](phone.origin, application, *key, "en")
    assert 700 < len(link) < 900
    phone.driver.get(link)
    phone.accept().shows("front")

    claims = jwt.decode(link.partition("?t=")[2].partition("&")[0], options={"verify_signature": False})
    expired = demo.signer.sign({**claims, "exp": int(time.time()) - 100})
    too_late = demo.signer.sign({**claims, "link_until": int(time.time()) - 1})
    with make_server("127.0.0.1", 0, bank["refresh_endpoint"](*key)) as server:

        def renew(token):
            threading.Thread(target=server.handle_request).start()
            headers = {"Authorization": f"Bearer {token}"}
            return requests.post(f"http://127.0.0.1:{server.server_port}", headers=headers, timeout=10)

        renewed = renew(expired).json()["token"]
        assert [renew(token).status_code for token in (expired[:-5], too_late)] == [401, 401]
    ok(demo.internet.with_token(renewed).get(f"/kyc/v1/sessions/{application['kyc_session_id']}"))


def test_the_banks_short_link_opens_a_new_session(new_phone, demo):
    bank, phone, core = {}, new_phone(), demo.caller("core")
    exec(GUIDE.blocks("A short link", "python")[0], bank)
    with connection_pool(demo.ca.cert, demo.callers["core"]) as pool:
        pool.headers.update(core.headers)
        phone.driver.get(bank["short_link"](pool, core.origin, phone.origin, phone.token))
    phone.accept().shows("front").reload()
    phone.shows("front")


def test_a_link_that_is_spent_leads_to_another(new_phone):
    phone = new_phone()
    phone.driver.get(f"{phone.origin}/kyc/start?l={'0' * 32}&lang=fr")
    phone.shows("spent").reads("new_link")
    assert phone.find("a.vk-primary").get_attribute("href").endswith("/bank/")


def test_the_banks_own_page(new_phone, demo):
    phone = new_phone(settings={"web_hosts": ["localhost"], "web": {"redirect_url": "/merci"}})
    phone.link.pages["/merci"] = ("text/html", b"Merci !")
    phone.customer.begin().complete("identity", "document", "nfc", "selfie", "liveness")
    integrity = demo.internet.get(f"{SCRIPT}.sri").text.strip()
    html = GUIDE.blocks("In the bank's own page", "html")[0].replace("INTEGRITY", integrity)
    serve(phone, html, f"?t={phone.token}").reads("review.title")
    assert phone.driver.current_url == f"{phone.origin}/page"
    # The button moves up as each link to the receipt arrives.
    phone.press("review.submit").reads("receipt.page").reads("receipt.download")
    phone.press("finish").reads("Merci !")
    assert not any("x-tenant-id" in each.headers for each in phone.link.exchanges)


def test_the_banks_own_screens(new_phone):
    phone, photo = new_phone("COMPTE_BASIQUE"), samples.png()
    example = GUIDE.blocks("With the bank's own screens", "js")[0]
    serve(phone, f'<script src="{SCRIPT}"></script><script>{example}</script>')
    blob = f"new Blob([new Uint8Array({list(photo)})])"
    result = phone.result(f"onboard(async () => '{phone.token}', {json.dumps(IDENTITY)}, {blob})")
    assert (result["type"], result["sessionId"]) == ("submitted", phone.customer.id)
    assert phone.case()["evidence"][0]["size"] == len(photo)


class App:
    """Stands for a native SDK around its web view."""

    def __init__(self, phone, demo):
        self.phone, self.demo, self.told, self.error = phone, demo, [], None
        script = demo.internet.get(SCRIPT).text
        html = GUIDE.blocks("In an app's web view", "html")[0].replace("SCRIPT", script)
        serve(phone, f"<script>sent = []; post = (message) => sent.push(message)</script>{html}")
        phone.meanwhile = self.answer_all

    def answer_all(self):
        for message in map(json.loads, self.phone.run("return sent.splice(0)")):
            if "id" in message:
                self.phone.run("VitaKYC.reply(...arguments)", message["id"], self.answer(message))
            else:
                self.told.append(message)

    def results(self, kind):
        return [each["result"] for each in self.told if each["type"] == kind]

    def answer(self, message):
        if message["type"] != "request":
            return {"token": self.phone.token, "chip": CHIP}
        if self.error:
            return {"error": self.error}
        url, body = message["url"].replace(self.phone.origin, self.demo.internet.origin), message.get(
            "body", ""
        )
        reply = self.demo.internet.pool.request(
            message["method"], url, headers=message["headers"], data=base64.b64decode(body)
        )
        content = base64.b64encode(reply.content).decode()
        return {"status": reply.status_code, "headers": dict(reply.headers), "body": content}


@pytest.mark.slow
@pytest.mark.chromium
def test_an_apps_web_view_sends_nothing_itself(new_phone, demo):
    phone = new_phone()
    app = App(phone, demo)
    phone.accept().press("type.passport").photograph("passport").shows("identity", "identity-in-app")
    phone.type(**FORM, **BIRTH).press("continue")
    phone.shows("chip", "chip-in-app").press("chip.read").reads("selfie.title")
    phone.until(lambda: phone.customer.states()["nfc"] == "completed", "chip data")

    app.error = "E_PINNING_FAIL"
    phone.take_selfie().shows("insecure")
    app.error = None
    phone.press("retry").reads("liveness.title").press("leave").press("finish")
    [result] = phone.until(lambda: app.results("result"), "result")
    first, stopped, again = app.results("outcome")
    assert (first, stopped["error"]["code"], again) == (None, "E_PINNING_FAIL", None)
    assert (result["type"], result["isResumable"]) == ("cancelled", True)
    phone.until(lambda: phone.customer.states()["selfie"] == "completed", "selfie")
    assert phone.link.exchanges == []
