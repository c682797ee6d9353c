"""Has schemathesis call the routes of docs/openapi.yaml as each caller: api.py PATH_TO_SCHEMATHESIS."""
import re
import subprocess
import sys

from support import Appliance, Demo, ok, samples, temporary_folder
from support.operations import new_case, propose, withdraw
from support.system import ROOT

SETTINGS = {
    "limits": {"requests_per_second": 100_000, "request_burst": 100_000},
    "retention": {"withdrawn_days": 0},
}
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance,response_headers_conformance"
# By exclusion, so that a new route is tried without being named here.
OWN_SESSION = r"sessions/[^/]*($|/(steps|challenges|submit|cancel|receipt))"
STAFF = rf"^/kyc/v1/(?!config|events|uploads|feed|purges|{OWN_SESSION})"
NO_WAIT = {"query.wait": 0}


def fuzz(site, role, token, identifier, paths, *options, **parameters):
    # A made-up id would stop nearly every request at the gate.
    fixed = {"path.id": identifier, "header.X-Tenant-Id": site.tenant, "header.Tus-Resumable": "1.0.0"}
    settings = site.folder / "schemathesis.toml"
    lines = (f'"{name}" = "{value}"\n' for name, value in {**fixed, **parameters}.items())
    settings.write_text("[parameters]\n" + "".join(lines))
    identity = site.callers[role]
    command = [sys.argv[1], "--config-file", settings, "run", ROOT / "docs/openapi.yaml"]
    command += ["--url", f"https://localhost:{site.port}", "--tls-verify", site.ca.cert]
    command += ["--request-cert", identity.cert, "--request-cert-key", identity.key]
    command += ["-H", f"X-Tenant-Id: {site.tenant}", "-H", f"Authorization: Bearer {token}"]
    command += ["--checks", CHECKS, "--phases", "coverage,fuzzing", "--max-examples", "25", "--seed", "1"]
    command += ["--include-path-regex", paths, *options]
    environment = {
        "NO_PROXY": "localhost",
        "PYTHONPATH": str(ROOT / "Tests/Fuzz"),
        "SCHEMATHESIS_HOOKS": "hooks",
    }
    return subprocess.run(list(map(str, command)), cwd=site.folder, env=environment).returncode


def never_succeeded(site):
    """The operations that were only ever refused, whose handlers were therefore hardly tried."""
    counts = site.caller("monitor").get("/metrics").text
    seen = re.findall(r'vitakyc_requests_total{route="(.+?)",status="(\d+)"}', counts)
    served = {route for route, status in seen if status.startswith("2")}
    return sorted({route for route, _ in seen} - served - {"none"})


def main():
    with temporary_folder() as folder, Demo(folder / "demo") as demo, Appliance(demo, SETTINGS) as site:
        site.start()
        draft, uploader, quitter = (site.customer().begin() for _ in range(3))
        case, upload = site.customer().onboard(), uploader.create_upload(1 << 20)
        ok(uploader.patch_upload(upload, 0, samples.png()), 204)
        offset = {"header.Upload-Offset": uploader.offset(upload)}
        staff = site.staff_token("agent", "supervisor", "compliance", "auditor", sub="sami")
        withdraw(site, new_case(site))
        purge = propose(site)["id"]
        withdraw(site, new_case(site))
        # So that the counts are the fuzzer's alone.
        site.stop().start()
        # What ends a session or an upload comes apart, or nothing would be left for the rest to work on.
        one_upload, drafts = (
            r"/uploads/\{id\}$",
            r"/(healthz|readyz|config|events|uploads|sessions/[^/]*(/(steps.*|challenges))?)$",
        )
        statuses = [
            fuzz(site, "gateway", draft.token(), draft.id, drafts),
            fuzz(
                site, "gateway", uploader.token(), upload, one_upload, "--exclude-method", "DELETE", **offset
            ),
            fuzz(site, "gateway", uploader.token(), upload, one_upload),
            fuzz(site, "staff_gateway", staff, purge, "/purges/.*/approval"),
            fuzz(site, "staff_gateway", staff, purge, "/purges"),
            fuzz(site, "gateway", quitter.token(), quitter.id, "/(submit|cancel)$"),
            fuzz(site, "gateway", case.token(), case.id, "/(submit|receipt)$"),
            fuzz(site, "staff_gateway", staff, case.id, STAFF, **{"path.upload": next(iter(case.files))}),
            fuzz(site, "core", "none", case.id, "relationship|withdrawal|retention|feed", **NO_WAIT),
        ]
        print("Only ever refused:", *never_succeeded(site), sep="\n  ")
        site.command("audit", "check")
    return max(statuses)


if __name__ == "__main__":
    sys.exit(main())
