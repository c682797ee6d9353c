"""Several appliances, a failover, a pooler, and a DBA who runs the SQL by hand."""
import concurrent.futures
import json
import signal
import subprocess

import pytest

from support import IDENTITY, ok, refused, samples, wait_for
from support.postgres import ACCOUNT, Cluster, server_folder
from support.system import free_port, is_listening, run, stop, tool

UNMETERED = {"limits": {"requests_per_second": 100_000, "request_burst": 100_000}}


def results(site):
    report = json.loads(site.command("doctor", "--json", status=None).stdout)
    return {check["name"]: check for check in report["checks"]}


@pytest.mark.slow
def test_two_busy_appliances_share_one_log_and_neither_starves(new_appliance):
    first = new_appliance(UNMETERED)
    sites = [first, new_appliance(UNMETERED, beside=first)]

    def rename_often(customer):
        for number in range(25):
            ok(customer.put_step("identity", {**IDENTITY, "profession": f"trade {number}"}))

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(rename_often, [site.customer().begin() for site in sites * 4]))
    assert len(first.entries("step.recorded")) == 8 * 26
    for site in sites:
        site.command("audit", "check")


@pytest.fixture
def here_and_there(new_appliance):
    """One customer, as two appliances meet them."""
    first = new_appliance()
    here = first.customer("COMPTE_BASIQUE").begin()
    return here, new_appliance(beside=first).customer("COMPTE_BASIQUE", session=here.id, sub=here.sub)


def test_an_upload_goes_to_and_fro_between_appliances(here_and_there):
    picture = samples.png(700_000)
    upload = here_and_there[0].create_upload(len(picture))
    cuts = [0, 40, 100_000, 300_001, 400_000, 600_000, len(picture)]
    for turn, (start, end) in enumerate(zip(cuts, cuts[1:])):
        ok(here_and_there[turn % 2].patch_upload(upload, start, picture[start:end]), 204)
    assert here_and_there[0].stored(upload).content == picture


def test_an_appliance_never_answers_from_what_it_remembers_of_a_session(here_and_there):
    here, there = here_and_there
    first, second = ({**IDENTITY, "profession": trade} for trade in ("baker", "tailor"))
    ok(here.put_step("identity", first))
    ok(there.put_step("identity", second))
    # To the first appliance's memory, this changes nothing.
    ok(here.put_step("identity", first))
    assert ok(there.get_step("identity"))["profession"] == "baker"
    # And to its memory, a step is missing.
    there.complete("document")
    assert ok(here.post("submit"))["status"] in ("submitted", "in_review")
    refused(there.put_step("identity", second), 409)


def test_a_frozen_appliance_does_not_hold_up_the_other(new_appliance):
    first = new_appliance(UNMETERED)
    second = new_appliance(UNMETERED, beside=first)
    steady, frozen = first.customer().begin(), second.customer().begin()
    holders = "SELECT 1 FROM pg_stat_activity WHERE datname = %s AND state = 'idle in transaction'"
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        for number in range(10):
            writes = pool.map(lambda turn: frozen.open(locale=["fr", "ar"][turn % 2]), range(6))
            ok(steady.put_step("identity", {**IDENTITY, "profession": f"before {number}"}))
            second.process.send_signal(signal.SIGSTOP)
            try:
                ok(steady.put_step("identity", {**IDENTITY, "profession": f"during {number}"}))
                wait_for(lambda: not first.sql(holders, first.database), "the lock to be given up")
            finally:
                second.process.send_signal(signal.SIGCONT)
            assert {reply.status_code for reply in writes} <= {200, 503}
    first.command("audit", "check")


@pytest.mark.slow
def test_writes_resume_on_a_promoted_standby_with_no_restart(new_appliance, folder):
    with Cluster(folder / "primary") as primary, Cluster(folder / "standby") as standby:
        primary.create().create_roles()
        standby.copy_of(primary, "--write-recovery-conf").start()
        hosts = f"127.0.0.1:{standby.port},127.0.0.1:{primary.port}"
        site = new_appliance(primary.settings(), start=False).configure(
            {"database": {"url": f"postgresql://vitakyc@{hosts}/vitakyc?target_session_attrs=read-write"}})
        site.start()
        assert results(site)["standby"]["result"] == "warn"
        primary.set("synchronous_standby_names", "*")
        wait_for(lambda: results(site)["standby"]["result"] == "not_run", "the setting")
        primary.sql("GRANT pg_read_all_stats TO vitakyc")
        assert results(site)["standby"]["result"] == "pass"
        customer = site.customer().begin()

        primary.program("pg_ctl", "stop", "-D", primary.folder, "-m", "immediate")
        refused(customer.put_step("identity", IDENTITY), 503)
        refused(site.caller("monitor").get("/readyz"), 503)
        standby.program("pg_ctl", "promote", "-D", standby.folder)
        wait_for(lambda: customer.put_step("identity", IDENTITY).status_code == 200, "a write")
        customer.finish()
        site.command("audit", "check")
        standby.set("fsync", "off")
        wait_for(lambda: results(site)["fsync"]["result"] == "fail", "the setting")
        site.stop()


def test_a_commit_that_misses_its_standby_is_not_acknowledged(new_appliance, folder):
    cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    with Cluster(folder / "primary") as primary:
        primary.create().create_roles()
        # This would hide the warning that is the only sign of a cancelled wait.
        primary.sql("ALTER ROLE vitakyc SET client_min_messages = error")
        site = new_appliance(primary.settings())
        site.admin_url = primary.url(database="vitakyc")
        customer, monitor = site.customer().begin(), site.caller("monitor")
        primary.set("synchronous_standby_names", "absent")
        wait_for(lambda: primary.sql(cancel), "a commit to wait")

        def with_waits_cancelled(request, *arguments):
            with concurrent.futures.ThreadPoolExecutor(1) as pool:
                reply = pool.submit(request, *arguments)
                while not concurrent.futures.wait([reply], 0.03).done:
                    primary.sql(cancel)
                return reply.result()

        # The second time, the step is already visible on the primary.
        for _ in range(2):
            refused(with_waits_cancelled(customer.put_step, "identity", IDENTITY), 503)
            refused(with_waits_cancelled(monitor.get, "/readyz"), 503)
        primary.set("synchronous_standby_names", "")
        wait_for(lambda: monitor.get("/readyz").status_code == 200, "readiness")
        customer.complete("identity")
        assert len(customer.entries("step.recorded")) == 2
        site.stop()


@pytest.mark.slow
def test_pgbouncer_in_transaction_mode_works(new_appliance, folder):
    with Cluster(folder / "cluster") as cluster:
        cluster.create().create_roles()
        home, port = server_folder(folder / "pooler"), free_port()
        (home / "users").write_text('"vitakyc" ""\n')
        (home / "pooler.ini").write_text(
            f"[databases]\nvitakyc = host=127.0.0.1 port={cluster.port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = trust\n"
            f"auth_file = {home}/users\npool_mode = transaction\ndefault_pool_size = 3\n")
        pooler = subprocess.Popen([tool("pgbouncer"), "--quiet", home / "pooler.ini"], cwd="/", **ACCOUNT)
        try:
            wait_for(lambda: is_listening(port), "PgBouncer")
            pooled = {"database": {"url": f"postgresql://vitakyc@127.0.0.1:{port}/vitakyc"}}
            site = new_appliance(cluster.settings(), start=False).configure(pooled).start()
            with concurrent.futures.ThreadPoolExecutor(4) as pool:
                list(pool.map(lambda customer: customer.onboard(), [site.customer() for _ in range(4)]))
            assert "pooler" in results(site)["database"]["detail"]
            site.command("audit", "check")
            site.stop()
        finally:
            stop(pooler)


def test_a_dba_can_run_the_sql_by_hand(new_appliance, folder):
    site = new_appliance({"database": {"owner_url": None, "owner_password_file": None}}, start=False)

    def by_hand(command, status=0):
        printed = site.command(command, "--sql")
        # As it would come out of a mail program on Windows.
        (folder / "script.sql").write_text(printed.stdout, newline="\r\n")
        run("psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", folder / "script.sql", site.owner_url, status=status)
        return printed

    printed = by_hand("init")
    secrets = [file.read_text().strip() for file in (site.folder / "keys").iterdir()]
    assert not any(secret in printed.stdout for secret in secrets)
    by_hand("init", status=3)
    site.sql(f"REVOKE INSERT ON vitakyc.steps FROM {site.database}_daemon")
    by_hand("migrate")
    site.audit_key = printed.stderr.splitlines()[-1]
    site.start().customer().onboard()
    assert site.audit_key in site.command("keys", "list").stdout


@pytest.mark.parametrize("readable_from, is_served", [(1, True), (99, False)])
def test_a_newer_schema_is_served_only_if_it_says_that_it_can_be(new_appliance, readable_from, is_served):
    site = new_appliance()
    site.sql("INSERT INTO vitakyc.migrations (version, readable_from) VALUES (99, %s)", readable_from)
    assert site.caller("monitor").get("/readyz").status_code == (200 if is_served else 503)
    site.stop()
    if is_served:
        site.start().customer().begin()
    else:
        assert "too new for this program" in site.command("serve", status=2).stderr
