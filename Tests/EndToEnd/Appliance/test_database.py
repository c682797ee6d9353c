"""A database that goes away and comes back, and one that is not ours."""
import contextlib

import psycopg2
import pytest

from support import IDENTITY, ok, refused, vitakyc, wait_for


@contextlib.contextmanager
def altered(site, change, undo):
    site.demo.sql(f"ALTER DATABASE {site.database} {change}")
    site.drop_connections()
    yield
    site.demo.sql(f"ALTER DATABASE {site.database} {undo}")


def away(site):
    return altered(site, "ALLOW_CONNECTIONS false", "ALLOW_CONNECTIONS true")


def read_only(site):
    """Connections made meanwhile stay read-only, like those to a former primary."""
    return altered(site, "SET default_transaction_read_only = on", "RESET default_transaction_read_only")


def wait_until_ready(site):
    wait_for(lambda: site.caller("monitor").get("/readyz").status_code == 200, "readiness")


@pytest.mark.parametrize("outage, reason", [(away, "not currently accepting"), (read_only, "read-only")])
def test_an_outage_gives_503_and_ends_without_a_restart(new_appliance, folder, outage, reason):
    site = new_appliance()
    customer, monitor = site.customer().begin(), site.caller("monitor")
    upload = customer.create_upload(5000)
    with outage(site):
        refused(customer.put_step("identity", IDENTITY), 503)
        refused(customer.patch_upload(upload, 0, b"\x89PNG\r\n\x1a\n"), 503)
        refused(site.customer().open(), 503)
        refused(customer.http.with_token("forged").get(customer.path), 401, "E_AUTH_INVALID")
        ok(monitor.get("/healthz"))
        wait_for(lambda: monitor.get("/readyz").status_code == 503, "readiness to fail")
        assert reason in refused(monitor.get("/readyz"), 503)["detail"]
    wait_until_ready(site)
    assert customer.states()["identity"] == "pending"
    customer.finish()
    vitakyc("audit", "verify", site.export(folder / "export"), "--key", site.audit_key)


def test_connections_that_died_while_idle_cost_no_request(new_appliance):
    site = new_appliance()
    customer = site.customer().begin()
    site.drop_connections()
    customer.finish()


def test_a_database_that_hangs_gives_503_and_the_retry_counts_once(new_appliance):
    site = new_appliance({"database": {"timeout_seconds": 1}})
    customer = site.customer().begin()
    with contextlib.closing(psycopg2.connect(site.admin_url)) as blocker:
        blocker.cursor().execute("LOCK vitakyc.audit_entries")
        refused(customer.put_step("identity", IDENTITY), 503)
        ok(site.caller("monitor").get("/healthz"))
    wait_for(lambda: customer.put_step("identity", IDENTITY).status_code == 200, "the retry")
    assert len(customer.entries("step.recorded")) == 2


def test_the_appliance_starts_while_the_database_is_away(new_appliance):
    site = new_appliance(start=False)
    site.init()
    with away(site):
        refused(site.start().caller("monitor").get("/readyz"), 503)
    wait_until_ready(site)
    site.customer().begin()


def test_init_and_migrate_may_be_run_again(new_appliance):
    site = new_appliance(start=False)
    first = site.init()
    assert (first["tenant_id"], first["created"]) == (site.tenant, True)
    assert first["audit_key"].startswith(f"vitakyc/{site.tenant}+")
    keys = {path: path.read_bytes() for path in (site.folder / "keys").iterdir()}
    assert keys and all(path.stat().st_mode & 0o027 == 0 for path in keys)
    before = site.lines()
    assert site.init() == {**first, "created": False}
    site.command("migrate")
    assert site.lines() == before and all(path.read_bytes() == keys[path] for path in keys)


@pytest.mark.parametrize("command", ["init", "serve"])
def test_a_database_is_locked_to_its_tenant(unmetered, new_appliance, command):
    other = new_appliance({"tenant_id": "TN-AUTRE"}, beside=unmetered, start=False)
    assert "E_TENANT_LOCKED" in other.command(command, status=2).stderr


def test_serve_creates_nothing_and_points_to_init(new_appliance):
    site = new_appliance(start=False)
    assert "vitakyc init" in site.command("serve", status=2).stderr
    assert not (site.folder / "keys").exists()


def test_with_the_keys_of_another_database_nothing_is_written(demo, new_appliance):
    home = new_appliance().stop()
    site = new_appliance({"keys_dir": demo.storage["keys_dir"]}, beside=home)
    before = site.lines()
    assert "not signed by" in site.command("init", status=1).stderr
    assert "not signed by" in refused(site.caller("monitor").get("/readyz"), 503)["detail"]
    refused(site.customer().open(), 503)
    assert site.lines() == before
