"""Usage: python3 -m harness [SDK ...] [--only WORDS]"""
import argparse
import re
import subprocess
import sys
from pathlib import Path

import yaml

from support import Demo, pki, temporary_folder

from .runners import runner
from .stage import Stage

HOME = Path(__file__).resolve().parents[1]
# Section 11 of the specification.
CODES = """
    E_TENANT_LOCKED E_SESSION_EXPIRED E_PINNING_FAIL E_USER_MISMATCH E_INSECURE_TRANSPORT W_DEVICE_RISK_HIGH
    W_LIVENESS_INTERRUPTED W_NETWORK_RETRY W_OFFLINE E_AUTH_INVALID E_SDK_OUTDATED W_LOCALE_FALLBACK
    E_PERM_CAMERA W_NFC_UNAVAILABLE""".split()


def load(path):
    return yaml.safe_load(path.read_text())


def play_all(name, entry, scenarios, demo, identities):
    """Gives the number that failed."""
    passed, failed, skipped, parts = 0, 0, 0, load(HOME / "parts.yaml")
    with runner(name, entry, identities["current"]) as sdk:
        for scenario in scenarios:
            if reason := entry.get("lacks", {}).get(scenario.get("needs")):
                skipped += 1
                print(f"  skipped on {name}: {scenario['name']} ({reason})", flush=True)
                continue
            try:
                with Stage(demo, identities, sdk, scenario, parts) as stage:
                    stage.play()
                passed += 1
            except Exception as error:
                failed += 1
                print(f"  FAILED on {name}: {scenario['name']}\n    {error!r:.1500}", flush=True)
    print(
        f"{name}: {passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""), flush=True
    )
    return failed


def main():
    runners = load(HOME / "runners.yaml")
    parser = argparse.ArgumentParser(prog="conformance")
    parser.add_argument("sdks", nargs="*", help=f"any of {', '.join(runners)}; all by default")
    parser.add_argument("--only", default="", help="a text in the scenarios' names, or their file's name")
    options = parser.parse_args()
    scenarios = [
        {**each, "file": file.name} for file in sorted(HOME.glob("scenarios/*.yaml")) for each in load(file)
    ]
    if uncovered := set(CODES) - set(re.findall(r"\w+", str([each["steps"] for each in scenarios]))):
        parser.error(f"no scenario expects {', '.join(sorted(uncovered))}")
    scenarios = [each for each in scenarios if options.only in each["name"] or options.only == each["file"]]
    if not scenarios or set(options.sdks) - set(runners):
        parser.error("there is no such scenario or SDK")
    with temporary_folder() as folder, Demo(folder / "demo") as demo:
        # The interceptor's comes from a trusted CA too, as a company's proxy does, so only a pin can stop it.
        identities = {
            name: pki.issue(folder, demo.ca, "localhost", dns=["localhost"])
            for name in ("current", "next", "interceptor")
        }
        is_whole = True
        for name in options.sdks or runners:
            try:
                is_whole &= not play_all(name, runners[name], scenarios, demo, identities)
            except subprocess.CalledProcessError:
                is_whole = False
                print(f"{name}: not_run, since its runner could not be built", flush=True)
        return not is_whole


sys.exit(int(main()))
