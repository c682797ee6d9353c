"""What an app gets by depending on the repository."""
import json

from bank_app import NAMESAKES
from support import run
from support.system import ROOT


def test_an_app_builds_nothing_of_the_daemon(program):
    modules = {file.stem for file in program.parent.glob("Modules/*.swiftmodule")}
    assert modules == {"BankApp", "VitaKYC", *NAMESAKES}
    assert not list(program.parents[1].glob("plugins/*/*"))
    assert "libpq" not in run("ldd", program).stdout


def test_the_sdk_is_small(program, folder):
    run("strip", "-o", folder / "stripped", program)
    size = (folder / "stripped").stat().st_size
    print(f"{size} bytes")
    assert size < 2_000_000


def test_no_two_targets_share_their_files_on_a_disk_that_ignores_case(folder):
    for name in ("Package.swift", "PACKAGE.SWIFT"):
        (folder / name).write_bytes((ROOT / "Package.swift").read_bytes())
    package = json.loads(run("swift", "package", "dump-package", cwd=folder).stdout)
    names = [target["name"].lower() for target in package["targets"]]
    assert len(names) == len(set(names))
    assert {product["name"] for product in package["products"]} == {"VitaKYC", "vitakyc"}
