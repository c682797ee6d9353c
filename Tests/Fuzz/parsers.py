"""Runs each libFuzzer target in turn: parsers.py PROGRAM SECONDS [TARGET...]. Finds stay beside PROGRAM."""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import made_seeds
from support import temporary_folder


def fuzz(program, target, seconds, seeds, scratch):
    corpus = program.parent / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = [folder / target for folder in seeds if (folder / target).exists()]
    assert seeds, f"{target} has no seeds"
    result = subprocess.run(
        [program, f"-max_total_time={seconds}", "-seed=1", "-timeout=10"]
        + [f"-artifact_prefix={program.parent}/{target}-", corpus, *seeds],
        env={**os.environ, "FUZZ_TARGET": target, "TMPDIR": scratch},
        stderr=subprocess.PIPE,
        errors="replace",
    )
    if result.returncode != 0:
        print(f"{target}: FAILED", *result.stderr.splitlines()[-60:], sep="\n", flush=True)
        return False
    [(inputs, edges)] = re.findall(r"#(\d+)\s+DONE\s+cov: (\d+)", result.stderr)
    print(f"{target:14}{int(inputs):>10,} inputs {int(edges):>7,} edges", flush=True)
    return True


def main(program, seconds, *targets):
    targets = targets or subprocess.run([program], capture_output=True, text=True, check=True).stdout.split()
    # In memory, since the readers' files are synced.
    with temporary_folder() as made, tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        seeds = [Path(__file__).with_name("seeds"), made_seeds.write(made, targets)]
        results = [fuzz(Path(program).absolute(), target, seconds, seeds, scratch) for target in targets]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
