"""What `make package` and `make install` make, looked at without installing it."""

import hashlib
import json
import re
import tarfile

import pytest

from machine import slowly
from support.system import BINARY, ROOT, run, vitakyc

SERVICES = sorted(unit.name for unit in (ROOT / "systemd").glob("*.service"))


@pytest.fixture(scope="module")
def deb(release):
    return next(release.glob("vitakyc_*.deb"))


@pytest.fixture(scope="module")
def tree(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree")
    for deb in release.glob("*.deb"):
        run("dpkg-deb", "--extract", deb, folder)
    return folder


def contents(folder):
    return {
        str(file.relative_to(folder)): (file.stat().st_mode, hashlib.sha256(file.read_bytes()).hexdigest())
        for file in folder.rglob("*")
        if file.is_file()
    }


def make_install(destination, *settings):
    slowly("make", "-C", ROOT, "install", f"VITAKYC={BINARY}", f"DESTDIR={destination}", *settings)


def test_lintian_has_no_error_or_warning(release):
    slowly("lintian", "--fail-on", "error,warning", *release.glob("*.deb"))


def test_the_checksums_cover_every_file(release):
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=release).stdout
    assert set(re.findall(r"(.*): OK", checked)) == {file.name for file in release.glob("vitakyc*")}
    assert checked.count("OK") == 4


def test_the_package_depends_on_each_library_that_it_links(deb, tree):
    depends = re.findall(r"(?:^|, )([\w.+-]+)", run("dpkg-deb", "--field", deb, "Depends").stdout)
    provided = run("dpkg-query", "--listfiles", *depends).stdout
    linked = re.findall(r"NEEDED\s+(\S+)", run("objdump", "-p", tree / "usr/bin/vitakyc").stdout)
    assert "libpq.so.5" in linked
    assert [library for library in linked if f"/{library}\n" not in provided] == []


def test_the_sbom_lists_the_bundle_and_the_swift_runtime(release, deb):
    sbom = json.loads(next(release.glob("*.cdx.json")).read_text())
    program, components = sbom["metadata"]["component"], sbom["components"]
    with tarfile.open(next(release.glob("*.tar"))) as bundle:
        bundled = {
            hashlib.sha256(bundle.extractfile(member).read()).hexdigest()
            for member in bundle
            if member.name.endswith(".deb")
        }
    assert {each["hashes"][0]["content"] for each in [program, *components] if "hashes" in each} == bundled
    assert program["hashes"][0]["content"] == hashlib.sha256(deb.read_bytes()).hexdigest()
    needs = {entry["ref"]: entry["dependsOn"] for entry in sbom["dependencies"]}
    assert {"swift", "swift-corelibs-libdispatch", "llhttp", "libssl3", "libpq5"} <= set(needs["vitakyc"])
    assert "boost-json" in needs["vitakyc"] and "boost-json" in needs["vitakyc-pictures"]
    assert any(name.startswith("libcbor") for name in needs["vitakyc"])
    assert {"libarchive13", "qrcode-generator", "libcairo2", "fonts-dejavu-core"} <= set(needs["vitakyc"])
    scopes = {each["bom-ref"]: each["scope"] for each in components}
    assert {name for names in needs.values() for name in names} <= set(scopes)
    assert (scopes["postgresql"], scopes["nginx"], scopes["libheif1"]) == ("optional", "optional", "required")
    worker = set(needs["vitakyc-pictures"])
    assert {"swift", "dlib", "dlib-models", "libheif1", "libopencv-dnn406", "poppler-utils"} <= worker
    assert "libpq5" not in worker and "libdlib-data" not in scopes


def test_the_worker_has_the_two_face_models_that_a_bank_may_use(release):
    listed = run("dpkg-deb", "--contents", *release.glob("vitakyc-pictures_*.deb")).stdout
    assert listed.count(".dat\n") == 2 and "68_face_landmarks" not in listed


def test_make_install_lays_out_the_same_files(tree, tmp_path):
    make_install(tmp_path, "PREFIX=/usr")
    packaged = contents(tree)
    del packaged["usr/share/doc/vitakyc/changelog.gz"]
    del packaged["usr/share/doc/vitakyc-pictures/changelog.gz"]
    assert contents(tmp_path) == packaged


def test_make_install_follows_the_prefix_and_keeps_a_configuration(tmp_path):
    destination = tmp_path / "a folder"
    config = destination / "etc/vitakyc/vitakyc.json5"
    config.parent.mkdir(parents=True)
    config.write_text("mine")
    make_install(destination)
    assert config.read_text() == "mine"
    for service in [*SERVICES, "vitakyc-pictures.service"]:
        unit = (destination / "usr/local/lib/systemd/system" / service).read_text()
        assert (destination / re.search(r"^ExecStart=/(\S+)", unit, re.M)[1]).is_file()


def test_the_man_page_has_every_command_and_option(tree):
    page = run("man", "--warnings", "--local-file", tree / "usr/share/man/man1/vitakyc.1.gz")
    assert page.stderr == ""
    commands = re.findall(r"^  (\w+(?: \w+)?)  ", vitakyc("--help").stdout, re.M)
    assert "audit verify" in commands
    for command in commands:
        usage = vitakyc(*command.split(), "--help").stdout.splitlines()[0].removeprefix("Usage: ")
        assert usage in " ".join(page.stdout.split())


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("ser", ["serve"]),
        ("audit ver", ["verify", "verifier"]),
        ("demo --o", ["--once"]),
        ("demo token --st", ["--staff"]),
        ("audit check --config f --sk", ["--skip-evidence"]),
        ("serve --config ", []),
        ("audit verify ", []),
        ("nonsense --", []),
    ],
)
def test_completion(tree, typed, offered):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _vitakyc; echo "${COMPREPLY[@]}" """
    completion = tree / "usr/share/bash-completion/completions/vitakyc"
    assert run("bash", "-c", script, "-", completion, "vitakyc", *typed.split(" ")).stdout.split() == offered


def test_the_jobs_have_the_sandbox_of_the_daemon():
    shared = (ROOT / "systemd/vitakyc-.service.d/10-sandbox.conf").read_text().partition("[Service]\n")[2]
    assert f"\n\n{shared}\n[Install]" in (ROOT / "systemd/vitakyc.service").read_text()
