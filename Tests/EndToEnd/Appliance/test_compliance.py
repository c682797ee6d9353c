"""What compliance does from the console: the log, its last check, downloads, holds, purges and lists."""
import io
import json
import re
import zipfile
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from support import ok, refused, vitakyc, wait_for
from support.cases import CASES, applicant, settle
from support.lists import ROWS, as_csv, as_xlsx

ENTRIES, STATUS, EXPORTS = (f"/kyc/v1/audit/{name}" for name in ("entries", "status", "exports"))


@pytest.fixture(scope="module")
def site(module_appliance):
    return module_appliance()


@pytest.fixture(scope="module")
def case(site):
    return settle(applicant(site).finish())


def browse(site, query, limit=200):
    auditor, found, cursor = site.staff("auditor"), [], ""
    while cursor is not None:
        page = ok(auditor.get(f"{ENTRIES}?{query}&limit={limit}&cursor={cursor}"))
        found, cursor = found + [entry["index"] for entry in page["items"]], page["next_cursor"]
    return found


def test_the_log_is_browsed_newest_first_by_any_filter(site, case):
    log = site.entries()[::-1]
    moment = case.entries("session.submitted")[0]["time"]
    for query, admits in {
        "": lambda entry: True,
        "type=case.decided": lambda entry: entry["type"] == "case.decided",
        "type=session.": lambda entry: entry["type"].startswith("session."),
        "actor=staff:sami": lambda entry: entry["actor"] == "staff:sami",
        f"session={case.id}&actor=system": lambda entry: "session" in entry and entry["actor"] == "system",
        f"from={moment}": lambda entry: entry["time"] >= moment,
        f"to={moment}": lambda entry: entry["time"] < moment,
    }.items():
        assert browse(site, query, limit=3) == [entry["index"] for entry in log if admits(entry)] != [], query
    assert browse(site, "actor=%00%22") == browse(site, "from=2999-01-01T00:00:00Z") == []
    for field in ("type", "from", "session", "cursor"):
        refused(site.staff("auditor").get(f"{ENTRIES}?{field}=%25"), 422, field=field)
    for path in (ENTRIES, STATUS):
        refused(site.staff("supervisor").get(path), 403, "E_ROLE_FORBIDDEN")


def download(site, folder, body, role="compliance"):
    reply = site.staff(role).post(EXPORTS, body)
    ok(reply)
    zipfile.ZipFile(io.BytesIO(reply.content)).extractall(folder / "unpacked")
    name = re.search(r'filename="(.+)\.zip"', reply.headers["Content-Disposition"])[1]
    assert (
        "Verified" in vitakyc("audit", "verify", folder / "unpacked" / name, "--key", site.audit_key).stdout
    )
    return folder / "unpacked" / name


def test_a_download_verifies_and_is_logged_under_its_reader(new_appliance, folder, monkeypatch):
    (scratch := folder / "tmp").mkdir()
    site = new_appliance(start=False)
    with monkeypatch.context() as patch:
        patch.setenv("TMPDIR", str(scratch))
        site.start()
    case, today = settle(applicant(site).finish()), str(datetime.now(ZoneInfo("Africa/Tunis")).date())
    whole = download(site, folder, {}, "auditor")
    assert (whole / "entries.jsonl").read_text().splitlines() == site.lines()
    assert (download(site, folder, {"from": "2026-01-01", "to": today}) / "rapport.pdf").exists()
    for is_for_customer in (False, True):
        files = download(site, folder, {"case": case.id, "for_customer": is_for_customer})
        assert [file.read_bytes() for file in files.rglob("pieces/*")] == list(case.files.values())
        assert any(files.rglob("*-decision.json")) != is_for_customer
    assert [entry["actor"] for entry in site.entries("audit.exported")] == ["staff:amel"] * 4
    wait_for(lambda: not any(scratch.iterdir()), "the daemon's copies to go")
    applicant(site).finish()
    site.command("audit", "check")


def test_a_download_that_cannot_be_is_refused_before_it_is_logged(site, case):
    for body, field in [
        ({"from": "2026-01-01"}, "to"),
        ({"from": "01/02/2026", "to": "2026-03-01"}, "from"),
        ({"from": "2026-02-01", "to": "2026-01-01"}, "to"),
        ({"from": "2999-01-01", "to": "2999-01-02"}, "from"),
        ({"from": "2026-01-01", "to": "2026-01-02", "case": case.id}, "case"),
        ({"for_customer": True}, "for_customer"),
        ({"session": case.id}, "session"),
    ]:
        refused(site.staff("compliance").post(EXPORTS, body), 422, field=field)
    refused(site.staff("compliance").post(EXPORTS, {"case": "nobody"}), 404)
    refused(site.staff("auditor").post(EXPORTS, {"case": case.id}), 403, "E_ROLE_FORBIDDEN")
    refused(site.staff("supervisor").post(EXPORTS, {}), 403, "E_ROLE_FORBIDDEN")
    assert site.entries("audit.exported") == []


def test_a_changed_entry_is_never_shown_and_the_last_check_tells_of_it(new_appliance):
    site = new_appliance()
    case, officer = settle(applicant(site).finish()), site.staff("compliance")
    assert ok(officer.get(STATUS))["last_check"] is None
    site.command("audit", "check")
    status = ok(officer.get(STATUS))
    assert status["last_check"]["valid"] and status["last_check"]["at"] >= status["last_entry_at"]
    assert (status["entries"], status["audit_key"]) == (len(site.lines()), site.audit_key)

    site.sql(
        "SET session_replication_role = replica; "
        "UPDATE vitakyc.audit_entries SET line = replace(line, 'amel', 'anis') WHERE type = 'case.decided'"
    )
    for path in (ENTRIES, f"{CASES}/{case.id}/timeline"):
        refused(officer.get(path), 503)
    site.wait_for_record("E_INTEGRITY", "not what was signed")
    assert officer.post(EXPORTS, {}).status_code in (409, 503)
    site.command("audit", "check", status=1)
    failed = ok(officer.get(STATUS))["last_check"]
    assert (failed["valid"], failed["findings"][0]["entry"]) == (
        False,
        case.entries("case.decided")[0]["index"],
    )
    site.sql("UPDATE vitakyc.last_check SET outcome = %s", json.dumps({**failed, "valid": True}).encode())
    refused(officer.get(STATUS), 503)


def test_holds_are_listed_until_they_are_released(site):
    officer, customers = site.staff("compliance"), [applicant(site) for _ in range(3)]
    for customer in customers:
        ok(officer.put(f"{customer.path}/hold"))
    for customer in customers[:2]:
        ok(officer.delete(f"{customer.path}/hold"))
    ok(officer.put(f"{customers[0].path}/hold"))
    first = ok(officer.get("/kyc/v1/holds?limit=1"))
    second = ok(officer.get(f"/kyc/v1/holds?limit=1&cursor={first['next_cursor']}"))
    assert [item["id"] for item in first["items"] + second["items"]] == [customers[0].id, customers[2].id]
    assert second["next_cursor"] is None


def test_a_list_is_refused_and_described_in_french(site):
    def put(content):
        return site.staff("compliance").put("/kyc/v1/lists/interne?locale=fr&dry_run", data=content)

    problem = refused(put(as_xlsx(["Date de naissance", "Nom"], ["16/04/1980", "007"])), 422)
    assert problem["errors"][0]["field"] == "feuille « Sheet », ligne 2, colonne B"
    assert problem["detail"].startswith(
        "Le fichier est refusé (feuille « Sheet », ligne 2, colonne B) : le nom"
    )
    assert "ouvrez-le dans un tableur" in refused(put(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), 415)["detail"]
    assert refused(put(as_csv([])), 409)["detail"] == "Le fichier est refusé : il ne nomme personne."
    reading = ok(put(as_csv([*ROWS, ["Total", "", "", "", "", ""]])))["reading"]
    assert reading["format"] == "CSV, UTF-8, points-virgules"
    assert reading["notes"] == ["lignes écartées, car elles ne nomment personne : 5"]
