"""The app's onboarding through nginx, its tenant and its region."""
import socket

import pytest

from bank_app import encoded
from support import IDENTITY, Appliance, ok


def test_an_onboarding_goes_through_nginx(app, demo):
    assert app.launch() == app.submitted
    core, path = demo.caller("core"), f"/kyc/v1/cases/{app.customer.id}"
    case = ok(core.get(path))
    assert IDENTITY.items() <= case["identity"].items()
    assert {file["step"] for file in case["evidence"]} == {"document", "selfie", "liveness"}
    assert all(core.get(f"{path}/evidence/{file['id']}").content == app.picture for file in case["evidence"])
    unsent = [int(line.split()[1]) for line in app.said if line.startswith("unsent")]
    assert max(unsent) > 0 == unsent[-1]
    events = [line for line in app.said if line.startswith("event")]
    assert (events[0], events[-1]) == ("event sdk.initialized", "event session.submitted")
    assert sum(file.stat().st_size for file in app.storage.rglob("*") if file.is_file()) < 300


def test_with_no_secret_nothing_leads_from_the_user_to_the_draft(app):
    vaults = []

    def identity(*_):
        vaults.extend(sorted(file.name for file in vault.iterdir()) for vault in app.storage.glob("vaults/*"))
        return IDENTITY

    assert app.launch(identity=identity) == app.submitted
    assert len(vaults) == 1 and "last" not in vaults[0]


def test_only_a_refused_step_is_asked_again(app):
    def identity(*errors):
        return IDENTITY if errors else {**IDENTITY, "birth_date": "1991-02-30"}

    assert app.launch(identity=identity) == app.submitted
    assert app.said.count("identity birth_date") == app.said.count("photo document") == 1


def test_a_customer_who_declines_has_cancelled_for_good(app):
    assert app.launch(agrees=False) == "cancelled"
    assert app.launch() == "cancelled" and "agrees" not in app.said


def test_a_deep_link_serves_its_own_user_only(app, demo):
    stranger = demo.customer()
    assert app.launch(link=f"banquex://kyc?t={stranger.token()}") == "E_USER_MISMATCH"
    assert stranger.entries() == []
    assert app.launch(link=f"banquex://kyc?t={app.customer.token()}") == app.submitted
    assert "token" not in app.said


def test_a_token_for_another_product_is_refused(app):
    assert app.launch(token=app.customer.token(product_code="COMPTE_BASIQUE")) == "E_INVALID_INPUT"


def test_an_address_in_clear_is_never_connected_to(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/kyc"
        assert app.launch(api_base=address) == "E_INSECURE_TRANSPORT"
        region = {"tenantId": "TN-BANQUEX", "apiBase": address}
        assert app.launch(has_regions=True, region=region) == "E_INSECURE_TRANSPORT"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_tenant_is_locked_until_the_app_is_installed_again(app, folder):
    assert app.launch(tenant="TN-AUTRE") == "E_TENANT_MISMATCH"
    assert app.launch() == "E_TENANT_LOCKED"
    assert app.launch(storage=str(folder / "reinstalled")) == app.submitted


def test_the_bank_chooses_the_region_among_those_that_are_pinned(app, demo, nginx, new_nginx):
    with Appliance(demo, {"tenant_id": "MA-BANQUEX"}) as morocco:
        gateway = new_nginx(morocco.start())
        app.customer = morocco.customer()
        app.answers.update(has_regions=True, user=app.customer.sub, token=app.customer.token)
        there = {"tenantId": "MA-BANQUEX", "apiBase": f"https://localhost:{gateway.port}/kyc"}
        assert app.launch(region=None) == "E_UNAVAILABLE"
        assert app.launch(region=there) == "E_PINNING_FAIL"

        app.answers["pins"] = [nginx.pin, gateway.pin]
        assert app.launch(region=there) == app.submitted
        assert app.customer.entries("session.submitted") and not demo.entries(session=app.customer.id)
        assert app.launch(region=None) == app.submitted
        home = {"tenantId": demo.tenant, "apiBase": app.answers["api_base"]}
        assert app.launch(region=home) == "E_TENANT_LOCKED"


@pytest.mark.parametrize(
    "change",
    [
        {"pins": []},
        {"pins": ["sha256/AAAA..."]},
        {"tenant": "TN BANQUEX"},
        {"trusted": encoded(b"-----BEGIN CERTIFICATE-----\nMIIB")},
    ],
)
def test_a_wrong_setting_is_refused_and_locks_nothing(app, change):
    assert app.launch(**{"tenant": "TN-AUTRE", **change}) == "E_INVALID_INPUT"
    assert app.launch(agrees=False) == "cancelled"
