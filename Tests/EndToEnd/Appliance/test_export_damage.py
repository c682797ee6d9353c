"""What the verifier says of an export that was damaged or altered."""
import json
import os
import random
import shutil

import pytest

from support import run, vitakyc
from support.exports import Export, sign

KINDS = ["log", "sealed", "period", "empty period", "case", "customer's copy"]


@pytest.fixture(scope="module")
def exports(module_appliance):
    site = module_appliance()
    case = site.customer().begin()
    site.customer().begin()
    options = [
        [], ["--sealed"], ["--from", "2020-01-01", "--to", "2999-12-31"],
        ["--from", "2020-01-01", "--to", "2020-12-31"], ["--case", case.finish().id],
        ["--case", case.id, "--for-customer"],
    ]
    return {kind: Export.make(site, site.folder / f"{kind} é", *more) for kind, more in zip(KINDS, options)}


@pytest.fixture
def copy(exports, folder):
    return exports["log"].copy(folder / "copy")


def to_crlf(file):
    file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))


@pytest.mark.parametrize("alter, complaint", [
    (lambda lines: [*lines[:4], lines[4].replace(b"customer", b"system"), *lines[5:]],
     "entry 4 was edited, at line 5"),
    (lambda lines: lines[:4] + lines[5:], "entry 4 was removed, at line 5"),
    (lambda lines: [*lines[:4], lines[4] + b" ", *lines[4:]], "line 5 of entries.jsonl was inserted"),
    (lambda lines: [*lines[:4], lines[6], lines[5], lines[4], *lines[7:]],
     "re-ordered: entry 4 belongs at line 5 of entries.jsonl, and is at line 7"),
    (lambda lines: lines[:4], "truncated after line 4"),
    (lambda lines: lines + lines[:1], "something was added"),
    (lambda lines: [*lines[:4], bytes(3 << 20)], "line 5 of entries.jsonl is too long"),
], ids=["edited", "removed", "inserted", "re-ordered", "truncated", "extended", "zeroed"])
def test_a_finding_says_what_and_where(copy, alter, complaint):
    copy.write_lines(alter(copy.lines()))
    assert complaint in copy.finding()


def test_a_cut_in_the_middle_of_a_line_is_told(copy):
    os.truncate(copy / "entries.jsonl", len(copy.lines()[0]) + 10)
    assert "truncated in the middle of line 2" in copy.finding()


@pytest.mark.parametrize("name", ["entries.jsonl", "checkpoint", "proof.json", "manifest"])
def test_changed_line_ends_and_an_added_mark_are_told(copy, name):
    original = (copy / name).read_bytes()
    for damaged in (original.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + original):
        (copy / name).write_bytes(damaged)
        assert copy.finding().startswith(f"only the line ends or the byte order mark of {name} were changed")


def test_a_table_that_lost_its_carriage_returns_is_told(copy):
    (copy / "journal.csv").write_text((copy / "journal.csv").read_text("utf-8-sig"))
    assert copy.finding().startswith("only the line ends")


def test_changed_line_ends_do_not_hide_an_edit(copy):
    lines = copy.lines()
    copy.write_lines([*lines[:2], lines[2].replace(b"customer", b"system"), *lines[3:]])
    for name in ("entries.jsonl", "checkpoint", "manifest"):
        to_crlf(copy / name)
    assert copy.finding().startswith("entry 2 was edited")


def test_desktop_litter_is_ignored_and_any_other_file_is_not(copy):
    for name in (".DS_Store", "._rapport.pdf", "Thumbs.db", "Desktop.ini", "~$a.csv", ".~lock.a.csv#"):
        (copy / name).write_bytes(b"litter")
    copy.verify()
    (copy / "notes\x1b.txt").touch()
    assert '"notes\\u{1B}.txt" was added' in copy.finding()


@pytest.mark.parametrize(
    "make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to(path.parent.parent / "moved")])
@pytest.mark.parametrize("name", ["entries.jsonl", "checkpoint"])
def test_only_a_plain_file_is_read(copy, folder, name, make):
    (copy / name).rename(folder / "moved")
    make(copy / name)
    assert f"{name} is not a plain file" in copy.finding()


@pytest.mark.parametrize("name", ["../outside", "/outside", "dossier/../../outside"])
def test_a_manifest_cannot_lead_out_of_the_folder(copy, name):
    text = (copy / "manifest").read_text().partition("\n\n")[0]
    (copy / "manifest").write_text(sign(copy.site, f"{text}\n{'0' * 64}  {name}\n"))
    assert "inside the folder" in copy.finding()


def test_a_manifest_and_a_checkpoint_cannot_pass_for_each_other(exports, copy):
    for name, other in (("manifest", "checkpoint"), ("checkpoint", "manifest")):
        shutil.copyfile(exports["log"] / other, copy / name)
        assert copy.finding().startswith(f"{name} is not a")


def test_sha256sum_reads_the_manifest(exports):
    export = exports["case"]
    checked = run("sha256sum", "--check", "manifest", cwd=export.folder, env={**os.environ, "LC_ALL": "C"})
    assert checked.stdout.count(": OK") == len(export.files()) - 1


def test_another_banks_export_is_told(copy, new_appliance):
    other = new_appliance({"tenant_id": "TN-AUTRE"}, start=False).init()["audit_key"]
    assert "the key of vitakyc/TN-AUTRE" in copy.finding(key=other)


def altered(content, rng, donor):
    """The bytes with one random change; `donor` is the same file of another export."""
    lines, at = content.splitlines(keepends=True) or [b""], rng.randrange(len(content) or 1)
    one, two = rng.randrange(len(lines)), rng.randrange(len(lines))
    swapped = list(lines)
    swapped[one], swapped[two] = lines[two], lines[one]
    return rng.choice([
        content[:at] + bytes(byte ^ 1 << rng.randrange(8) for byte in content[at:at + 1]) + content[at + 1:],
        content[:at] + rng.choice([b" ", b"\r", b"\n", b"\0", b"\xff", b"9" * 20, b"-"]) + content[at:],
        content[:at] + content[at + 1:], content[:at], content + rng.randbytes(3), donor,
        b"".join(lines[:one] + lines[one + 1:]), b"".join(lines[:one + 1] + lines[one:]), b"".join(swapped),
    ])


@pytest.mark.parametrize("kind", KINDS)
def test_no_altered_export_verifies(exports, folder, kind):
    rng, copy = random.Random(kind), exports[kind].copy(folder / "copy")
    names = copy.files() + ["entries.jsonl", "checkpoint", "proof.json", "manifest"] * 3
    for _ in range(80):
        name = rng.choice(names)
        original, donor = (copy / name).read_bytes(), exports[rng.choice(KINDS)] / name
        changed = original
        while changed == original:
            changed = altered(original, rng, donor.read_bytes() if donor.exists() else b"")
        (copy / name).unlink()
        if rng.random() > 0.05:
            (copy / name).write_bytes(changed)
        assert copy.finding(), name
        (copy / name).write_bytes(original)
    copy.verify()


@pytest.mark.parametrize("kind", ["empty period", "case"])
@pytest.mark.slow
def test_no_altered_proof_verifies_even_under_a_new_manifest(exports, folder, kind):
    rng, copy, original = random.Random(kind), exports[kind].copy(folder / "copy"), exports[kind].proof()
    for _ in range(80):
        proof = parent = json.loads(json.dumps(original))
        key = rng.choice([name for name in ("scope", "witnesses", "gaps", "disclosures") if proof[name]])
        while isinstance(parent[key], (dict, list)):
            parent = parent[key]
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        values = [-1, 1, 2 ** 53 - 1, 2 ** 64, "", "é", True, [], {}, "A" * 43 + "="]
        parent[key] = rng.choice([value for value in values if value != parent[key]])
        assert copy.sign_again(**proof).finding(), (key, parent[key])
    copy.sign_again(**original).verify()


def test_the_key_may_be_in_a_file(copy, folder):
    (folder / "clé.txt").write_bytes(f"{copy.site.audit_key}\r\n".encode("utf-16"))
    assert vitakyc("audit", "verify", copy.folder, "--key", folder / "clé.txt").stdout.startswith("Verified")
