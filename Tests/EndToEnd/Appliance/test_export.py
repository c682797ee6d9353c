"""Exporting the log, and verifying an export with our verifier and with someone else's."""
import json
import os
import shutil
from pathlib import Path

import pytest

from support import run, temporary_folder, vitakyc


@pytest.fixture(scope="module")
def workshop():
    with temporary_folder() as folder:
        yield folder


@pytest.fixture(scope="module")
def export(demo, workshop):
    demo.customer().onboard()
    return demo.export(workshop / "export")


@pytest.fixture(scope="module")
def tlogcheck(workshop):
    environment = {**os.environ, "GOPATH": "/usr/share/gocode", "GO111MODULE": "off", "CGO_ENABLED": "0"}
    if "HOME" not in environment:
        environment["GOCACHE"] = str(workshop / "go-cache")
    source = Path(__file__).parent / "tlogcheck/main.go"
    run("go", "build", "-o", workshop / "tlogcheck", source, env=environment)
    return workshop / "tlogcheck"


def verify(export, key, status):
    return vitakyc("audit", "verify", export, "--key", key, "--json", status=status)


def test_an_export_is_the_log_verbatim_and_ends_with_its_own_entry(demo, export):
    lines = (export / "entries.jsonl").read_text().splitlines()
    assert lines == demo.lines()[:len(lines)]
    assert json.loads(lines[-1])["type"] == "audit.exported"
    assert isinstance(json.loads((export / "proof.json").read_text())["format"], int)
    assert json.loads(verify(export, demo.audit_key, 0).stdout)


def test_gos_transparency_log_packages_agree(demo, export, tlogcheck):
    count = (export / "entries.jsonl").read_bytes().count(b"\n")
    assert run(tlogcheck, export, demo.audit_key).stdout.split() == [f"vitakyc/{demo.tenant}", str(count)]


ALTERATIONS = {
    "edited": ("entries.jsonl", lambda lines: [line.replace(b'"customer"', b'"system"') for line in lines]),
    "respaced": ("entries.jsonl", lambda lines: [b"{ " + lines[0][1:], *lines[1:]]),
    "removed": ("entries.jsonl", lambda lines: lines[:3] + lines[4:]),
    "swapped": ("entries.jsonl", lambda lines: [lines[0], lines[2], lines[1], *lines[3:]]),
    "cut short": ("entries.jsonl", lambda lines: lines[:-1]),
    "extended": ("entries.jsonl", lambda lines: lines + lines[-1:]),
    "emptied": ("entries.jsonl", lambda lines: []),
    "resized": ("checkpoint", lambda lines: [lines[0], b"1" + lines[1], *lines[2:]]),
    "unsigned": ("checkpoint", lambda lines: lines[:-1]),
}


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_an_altered_copy_is_caught(demo, export, tlogcheck, folder, alteration):
    name, alter = ALTERATIONS[alteration]
    copy = shutil.copytree(export, folder / "copy", copy_function=shutil.copyfile)
    (copy / name).write_bytes(b"".join(alter((copy / name).read_bytes().splitlines(keepends=True))))
    assert json.loads(verify(copy, demo.audit_key, 1).stdout)
    run(tlogcheck, copy, demo.audit_key, status=1)


def test_another_key_of_the_same_name_is_a_finding(export, unmetered):
    verify(export, unmetered.audit_key, 1)


def test_a_missing_folder_or_a_malformed_key_cannot_be_verified(demo, export, folder):
    verify(folder / "absent", demo.audit_key, 2)
    verify(export, "not-a-key", 2)


def test_an_export_does_not_overwrite_another(demo, export):
    before = (export / "checkpoint").read_bytes()
    vitakyc("audit", "export", "--config", demo.config, "--out", export, status=2)
    assert (export / "checkpoint").read_bytes() == before


def test_the_appliance_writes_on_after_an_export(new_appliance, folder):
    site = new_appliance()
    for name in ("first", "second"):
        site.customer().begin()
        verify(site.export(folder / name), site.audit_key, 0)
    assert len(site.entries("audit.exported")) == 2


def test_a_log_edited_by_a_superuser_gives_no_valid_export(new_appliance, folder):
    site = new_appliance()
    site.customer().begin()
    site.stop().sql("""
        SET session_replication_role = replica;
        UPDATE vitakyc.audit_entries SET line = replace(line, '"customer"', '"system"')""")
    site.command("audit", "export", "--out", folder / "export", status=1)
