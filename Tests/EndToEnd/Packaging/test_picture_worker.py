"""The picture worker's package, installed alone as the manual says, and at work in its sandbox."""

import json
import re
import shutil

import pytest

from bank import deliver
from machine import booted, loopback_only, slowly
from runbook import Runbook
from support.system import ROOT, run

FACES, UNIT = Runbook("operator/picture-worker.md"), "vitakyc-pictures.service"
SOCKET = "/run/vitakyc-pictures.sock"
# Debian always has Perl.
CALLER = f"""use IO::Socket::UNIX; $/ = undef; my $request = <STDIN>;
my $link = IO::Socket::UNIX->new("{SOCKET}") or die "$!\\n";
print $link $request; $/ = "\\n"; print scalar <$link>;"""
PAGE = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]>> endobj
trailer <</Root 1 0 R>>"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    slowly("make", "-C", ROOT, "package-pictures", "face-models", "orl", f"DIST={folder}")
    return folder


@pytest.fixture(scope="module")
def machine(pristine, release):
    with loopback_only(), booted(pristine) as machine:
        deliver(release, machine)
        shutil.copytree(ROOT / ".build/face-models", machine.path("/root/received"))
        machine.write("/usr/local/bin/caller", CALLER)
        FACES.follow("Installing", machine)
        yield machine


def ask(machine, content=b"", group="vitakyc", **request):
    line = json.dumps({**request, "size": len(content)}).encode()
    machine.path("/root/request").write_bytes(line + b"\n" + content)
    caller = f"setpriv --reuid nobody --regid {group} --clear-groups perl /usr/local/bin/caller <request"
    result = machine.shell(caller, status=None)
    return json.loads(result.stdout) if result.stdout else result.stderr


def test_lintian_has_no_error_or_warning(release):
    slowly("lintian", "--fail-on", "error,warning", *release.glob("*.deb"))


def test_the_release_names_dlib_and_brings_no_model(release):
    sbom = json.loads(next(release.glob("*.cdx.json")).read_text())
    names = {component["name"] for component in sbom["components"]}
    assert sbom["metadata"]["component"]["name"] == "vitakyc-pictures"
    assert {"dlib", "libheif1", "poppler-utils"} <= names and not {"libdlib-data", "libpq5"} & names
    assert ".dat" not in run("dpkg-deb", "--contents", *release.glob("*.deb")).stdout


def test_installing_it_opens_its_socket(machine):
    socket = "vitakyc-pictures.socket"
    assert machine.show(socket, "UnitFileState") == "enabled"
    assert machine.show(socket, "ActiveState") == "active"


def test_it_does_each_kind_of_job_in_its_sandbox(machine):
    face = (ROOT / ".build/orl/s1/1.png").read_bytes()
    assert len(ask(machine, face, job="measure", subject="selfie")["faces"][0]["descriptor"]) == 128
    assert ask(machine, PAGE, job="convert", longest=100)["height"] == 50
    assert ask(machine, face[:999], job="convert")["error"] == "corrupt"
    assert machine.shell("systemctl --failed --no-legend").stdout == ""


def test_only_the_appliances_group_can_call(machine):
    assert "Permission denied" in ask(machine, group="nogroup", job="status")


def test_it_has_no_privilege_no_network_and_no_sight_of_the_keys(machine):
    machine.write("/etc/vitakyc/open-to-all", "a key")
    machine.shell(f"systemctl restart {UNIT}")
    assert ask(machine, job="status")["faces"]
    process = f"/proc/{machine.show(UNIT, 'MainPID')}"
    facts = dict(re.findall(r"(\w+):\s+(\S+)", machine.shell(f"cat {process}/status").stdout))
    assert (facts["Uid"] != "0", facts["Seccomp"], int(facts["CapBnd"], 16)) == (True, "2", 0)
    machine.shell(f"test ! {process}/ns/net -ef /proc/1/ns/net")
    machine.shell(f"test -d {process}/root/etc -a ! -e {process}/root/etc/vitakyc/open-to-all")
    assert machine.shell(f"systemd-analyze verify --man=no {UNIT}").stderr == ""
    machine.shell(f"systemd-analyze security --threshold 5 {UNIT}")


def test_removing_it_closes_the_socket_and_keeps_the_models(machine):
    machine.shell(f"dpkg --purge vitakyc-pictures; test ! -e {SOCKET}")
    assert machine.show(UNIT, "ActiveState") == "inactive"
    assert len(list(machine.path("/var/lib/vitakyc-pictures/models").iterdir())) == 2
