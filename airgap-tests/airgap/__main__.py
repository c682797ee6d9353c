"""Builds the datacenter, runs the ruptures, writes the report, and removes all that it made."""

import argparse
import contextlib
import hashlib
import json
import os
import random
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import (
    checker,
    controls,
    file_faults,
    gateway,
    host_faults,
    hostile_load,
    link_faults,
    outbound,
    report,
)
from .bank import Bank
from .load import Load
from .phone import Unexpected
from .results import results
from .rupture import Scene
from .system import CannotRun, run
from .trial import Trial, run_trial, wait_for_gateway

REPEATED = link_faults.ALL + host_faults.ALL + file_faults.ALL
# Nothing in these depends on the moment, so one round is enough.
RUPTURES = REPEATED + file_faults.ONCE + hostile_load.ALL
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="airgap-tests/run", description=__doc__)
    parser.add_argument("--program", type=Path, default=shutil.which("vitakyc"), help="the vitakyc to test")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the report and the logs")
    parser.add_argument("--gateway", choices=gateway.PROXIES, default="nginx")
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same faults")
    parser.add_argument("--rounds", type=int, default=1, help="how many times each fault is injected")
    parser.add_argument(
        "--only", nargs="+", choices=[rupture.name for rupture in RUPTURES], metavar="SCENARIO"
    )
    parser.add_argument("--strict", action="store_true", help="also fail if a time target is missed")
    options = parser.parse_args()
    if not options.program or not os.access(options.program, os.X_OK):
        parser.error("give the path of vitakyc with --program")
    if options.rounds < 1:
        parser.error("give at least one round")
    return options


def inject_all(options: argparse.Namespace, bank: Bank, load: Load) -> Iterator[Trial]:
    """A fault that was not met is tried again. A finding ends the series: later ones may be its echo."""
    for round_number in range(1, options.rounds + 1):
        # In a new order each time, since what one fault leaves behind can matter to the next.
        shuffled = random.Random(f"{options.seed} {round_number}").sample(REPEATED, len(REPEATED))
        due = RUPTURES if round_number == 1 else shuffled
        for rupture in (each for each in due if each.name in (options.only or [each.name])):
            for attempt in range(3):
                if round_number == 1:
                    wait_for_gateway(bank)
                # Its own seed, so that --only replays it as it was among the others.
                chance = random.Random(f"{options.seed} {round_number} {rupture.name} {attempt}")
                trial = run_trial(rupture, Scene(bank, load, chance), round_number)
                print(
                    f"{round_number:3} {rupture.name:15} back in {trial.recovery:5.2f} s,"
                    f" longest answer {trial.longest_answer:5.2f} s, {trial.refusals} refused"
                    f"{'' if trial.has_landed else ', NOT MET'}",
                    flush=True,
                )
                yield trial
                if trial.findings:
                    return
                if trial.has_landed:
                    break


def exercise(options: argparse.Namespace, cleanup: contextlib.ExitStack) -> dict[str, Any]:
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="vitakyc-airgap-")))
    folder.chmod(0o711)
    cleanup.callback(lambda: [shutil.copy(log, options.out) for log in folder.glob("*.log")])
    program, chance = options.program.resolve(), random.Random(options.seed)
    bank = Bank(program, options.gateway, folder, options.seed, cleanup)
    cleanup.enter_context(bank.hosts["phone"].entered())

    load = Load(bank, options.seed)
    cold_starts = outbound.show(bank, load.ledger, chance)
    load.start()
    trials = list(inject_all(options, bank, load))
    load.finish()
    verdict, packets = checker.check(bank, load.ledger), outbound.conclude(bank, *cold_starts)
    return {
        "version": run(program, "--version").stdout.strip(),
        "program_sha256": hashlib.sha256(program.read_bytes()).hexdigest(),
        "gateway": options.gateway,
        "seed": options.seed,
        "scenarios_left_out": len(RUPTURES) - len({trial.rupture.name for trial in trials}),
        **results(packets, trials, load.ledger, verdict, controls.run(bank, chance)),
    }


def summarise(figures: dict[str, Any]) -> None:
    for finding in figures["findings"][:20]:
        print(finding)
    for each in figures["scenarios"]:
        if each["result"] != "pass":
            print(f"{each['name']}: {each['result']}")
    for name in (name for name, is_caught in figures["controls_caught"].items() if not is_caught):
        print(f"the control {name} was not caught")
    print(
        f"{figures['result']}: {figures['faults']} faults met, {figures['acknowledged']} writes acknowledged,"
        f" {figures['lost']} lost, {figures['surplus']} doubled"
    )


def main() -> int:
    options = arguments()
    if os.geteuid() != 0:
        print("airgap: network namespaces need root", file=sys.stderr)
        return 2
    options.out.mkdir(parents=True, exist_ok=True)
    for name in ("rapport.html", "rapport.json"):
        (options.out / name).unlink(missing_ok=True)
    for number in STOPS:
        signal.signal(number, signal.default_int_handler)
    try:
        with contextlib.ExitStack() as cleanup:
            try:
                figures = exercise(options, cleanup)
            finally:
                # A second Ctrl-C must not cut the removal short.
                for number in STOPS:
                    signal.signal(number, signal.SIG_IGN)
    except (CannotRun, Unexpected, KeyboardInterrupt) as error:
        print(f"airgap: {str(error) or 'interrupted'}; the logs are in {options.out}", file=sys.stderr)
        return 1 if isinstance(error, Unexpected) else 2
    (options.out / "rapport.json").write_text(json.dumps(figures, indent=1, ensure_ascii=False) + "\n")
    (options.out / "rapport.html").write_text(report.page(figures))
    summarise(figures)
    print(f"the report is {options.out / 'rapport.html'}")
    return {"pass": 0, "late": int(options.strict), "fail": 1, "not_run": 2}[figures["result"]]


sys.exit(main())
