"""Builds the datacenter, runs the ruptures, writes the report, and removes all that it made."""

import argparse
import contextlib
import json
import os
import random
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

from . import checker, host_faults, hostile_load, link_faults, outbound, report
from .bank import Bank
from .load import Load
from .phone import Unexpected
from .results import results
from .system import CannotRun, run
from .trial import run_trial

REPEATED = link_faults.ALL + host_faults.ALL
# Nothing in these depends on the moment, so one round is enough.
RUPTURES = REPEATED + host_faults.ONCE + hostile_load.ALL


def arguments() -> argparse.Namespace:
    checkout = Path(__file__).resolve().parents[2] / "pki/nginx"
    parser = argparse.ArgumentParser(prog="airgap-tests/run", description=__doc__)
    parser.add_argument("--program", type=Path, default=shutil.which("vitakyc"), help="the vitakyc to test")
    parser.add_argument(
        "--gateway-files",
        type=Path,
        help="the folder of its nginx configuration",
        default=checkout if checkout.exists() else Path("/usr/share/vitakyc/pki/nginx"),
    )
    parser.add_argument("--out", type=Path, required=True, help="the folder for the report and the logs")
    parser.add_argument(
        "--seed", type=int, default=1, help="the same seed gives the same faults in the same order"
    )
    parser.add_argument("--rounds", type=int, default=1, help="how many times each fault is injected")
    parser.add_argument(
        "--only", nargs="+", choices=[rupture.name for rupture in RUPTURES], metavar="SCENARIO"
    )
    options = parser.parse_args()
    if not options.program or options.rounds < 1:
        parser.error("give --program, and at least one round")
    return options


def exercise(options: argparse.Namespace, cleanup: contextlib.ExitStack) -> dict[str, Any]:
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="vitakyc-airgap-")))
    folder.chmod(0o711)
    cleanup.callback(lambda: [shutil.copy(log, options.out) for log in folder.glob("*.log")])
    program, chance = options.program.resolve(), random.Random(options.seed)
    bank = Bank(program, options.gateway_files.resolve(), folder, options.seed, cleanup)
    cleanup.enter_context(bank.hosts["phone"].entered())

    load = Load(bank, options.seed)
    silence = outbound.show(bank, load.ledger, random.Random(options.seed))
    print(f"no outbound: {'holds' if silence.holds else 'FAILS'} ({silence})", flush=True)
    load.start()
    trials = []
    for round_number in range(options.rounds):
        due = REPEATED if round_number > 0 else RUPTURES
        for rupture in (each for each in due if each.name in (options.only or [each.name])):
            # The first round holds each fault long enough to show a request that hangs.
            trial = run_trial(
                rupture, bank, load, random.Random(chance.getrandbits(64)), is_long=round_number == 0
            )
            trials.append(trial)
            print(
                f"{rupture.name:16} back in {trial.recovery:5.2f} s,"
                f" longest answer {trial.longest_answer:5.2f} s, {trial.refusals} refused",
                flush=True,
            )
    ledger = load.finish()
    verdict, caught = checker.check(bank, ledger)
    return results(
        run(program, "--version").stdout.strip(), options.seed, silence, trials, ledger, verdict, caught
    )


def main() -> int:
    options = arguments()
    if os.geteuid() != 0:
        print("airgap: network namespaces need root", file=sys.stderr)
        return 2
    options.out.mkdir(parents=True, exist_ok=True)
    for name in ("rapport.html", "rapport.json"):
        (options.out / name).unlink(missing_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.ExitStack() as cleanup:
            try:
                figures = exercise(options, cleanup)
            finally:
                # A second Ctrl-C must not cut the removal short.
                for number in (signal.SIGINT, signal.SIGTERM):
                    signal.signal(number, signal.SIG_IGN)
    except (CannotRun, Unexpected, KeyboardInterrupt) as error:
        print(f"airgap: {str(error) or 'interrupted'}; the logs are in {options.out}", file=sys.stderr)
        return 1 if isinstance(error, Unexpected) else 2
    (options.out / "rapport.json").write_text(json.dumps(figures, indent=1, ensure_ascii=False) + "\n")
    (options.out / "rapport.html").write_text(report.page(figures))
    missed = [
        each["name"] for each in figures["scenarios"] if not (each["answer_met"] and each["recovery_met"])
    ]
    print(*figures["findings"], sep="\n")
    print(
        f"{figures['faults']} faults, {figures['acknowledged']} writes acknowledged, {figures['lost']} lost,"
        f" {figures['surplus']} doubled; time targets missed: {', '.join(missed) or 'none'}"
    )
    print(f"{'passed' if figures['passed'] else 'FAILED'}; the report is {options.out / 'rapport.html'}")
    return 0 if figures["passed"] else 1


sys.exit(main())
