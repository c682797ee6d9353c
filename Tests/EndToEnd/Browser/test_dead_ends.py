"""Where the appliance will not go on, the customer is told why, and what to do."""
import pytest

from support import ok, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("locale", ["fr", "ar"])]


def test_each_refusal_has_its_screen(new_phone, locale):
    settings = {"limits": {"sessions_per_day": 1}, "web": {"support_url": "https://banquex.example/aide"}}
    phone = new_phone(locale=locale, settings=settings)
    for screen, header, value, code in [
        ("outdated", "x-vitakyc-sdk", "web/1.0.0", "E_SDK_OUTDATED"),
        ("insecure", "x-forwarded-proto", "http", "E_INSECURE_TRANSPORT"),
        ("failed", "x-tenant-id", "TN-AUTRE", "E_TENANT_MISMATCH"),
    ]:
        phone.open_link().shows("consent")
        phone.link.added = {header: value}
        phone.accept().reads(code).reads("support").shows(screen)
        phone.link.added = {}
        phone.press("retry").shows("front")
        phone.customer = phone.customer.site.customer()
        phone.token = phone.customer.token()
    ok(phone.customer.site.customer(sub=phone.customer.sub).open(), 201)
    phone.open_link().reads("E_RATE_LIMITED").shows("limit")


def test_a_rooted_phone_is_turned_away(new_phone, locale):
    phone = new_phone(locale=locale, settings={"onboarding": {"rooted_devices": "block"}})
    page = """<!doctype html><link rel="icon" href="data:,">
      <meta name="viewport" content="width=device-width">
      <script src="/kyc/web/v2/vitakyc.min.js"></script><div id="app"></div>"""
    phone.link.pages["/page"] = ("text/html", page.encode())
    phone.driver.get(f"{phone.origin}/page")
    options = {"sessionToken": phone.token, "tenantId": "TN-BANQUEX", "locale": locale, "ownsPage": True}
    phone.run("VitaKYC.init(arguments[0]); VitaKYC.mount('#app')", {**options, "device": {"isRooted": True}})
    phone.reads("W_DEVICE_RISK_HIGH").shows("device")


def test_a_draft_that_has_expired_says_so(new_phone, locale):
    phone = new_phone(locale=locale, settings={"onboarding": {"draft_seconds": 1}})
    ok(phone.customer.open(), 201)
    wait_for(lambda: phone.customer.session()["status"] == "expired", "the expiry")
    phone.open_link().shows("expired")
