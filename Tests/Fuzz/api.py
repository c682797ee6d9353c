"""Has schemathesis call the routes of docs/openapi.yaml as each caller: api.py PATH_TO_SCHEMATHESIS."""
import subprocess
import sys

from support import Appliance, Demo, temporary_folder
from support.system import ROOT

UNMETERED = {"limits": {"requests_per_second": 100_000, "request_burst": 100_000}}


def fuzz(site, role, token, session, *options):
    # A made-up id would stop nearly every request at the gate.
    settings = site.folder / "schemathesis.toml"
    settings.write_text(f'[parameters]\n"path.id" = "{session}"\n"header.X-Tenant-Id" = "{site.tenant}"\n')
    identity = site.callers[role]
    command = [
        sys.argv[1], "--config-file", settings, "run", ROOT / "docs/openapi.yaml",
        "--url", f"https://localhost:{site.port}", "--tls-verify", site.ca.cert,
        "--request-cert", identity.cert, "--request-cert-key", identity.key,
        "-H", f"X-Tenant-Id: {site.tenant}", "-H", f"Authorization: Bearer {token}",
        "--checks", "not_a_server_error,response_schema_conformance", "--phases", "coverage,fuzzing",
        "--max-examples", "25", "--seed", "1", *options]
    return subprocess.run(list(map(str, command)), cwd=site.folder, env={"NO_PROXY": "localhost"}).returncode


def main():
    with temporary_folder() as folder, Demo(folder / "demo") as demo, Appliance(demo, UNMETERED) as site:
        site.start()
        draft, case = site.customer().begin(), site.customer().onboard()
        staff = site.staff_token("agent", "compliance", "auditor")
        statuses = [
            # Cancelling would leave nothing for the other routes to work on.
            fuzz(site, "gateway", draft.token(), draft.id, "--include-path-regex",
                 "/(config|events|uploads|sessions/[^/]*(/(steps.*|challenges|submit|receipt))?)$"),
            fuzz(site, "staff_gateway", staff, case.id, "--include-path-regex", "cases|purges|hold|audit"),
            fuzz(site, "core", "none", case.id, "--include-path-regex", "relationship|withdrawal|retention"),
        ]
        site.command("audit", "check")
    return max(statuses)


if __name__ == "__main__":
    sys.exit(main())
