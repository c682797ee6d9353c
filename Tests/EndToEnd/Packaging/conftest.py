import os

import pytest

from bank import Bank, database
from machine import booted, loopback_only, pristine_root, slowly
from support.system import BINARY, ROOT, temporary_folder


def make_package(folder, *settings):
    slowly("make", "-C", ROOT, "package", f"VITAKYC={BINARY}", f"DIST={folder}", *settings)
    return folder


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return make_package(tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="session")
def later_release(tmp_path_factory):
    """The same program under a higher version, bundled with what the demo needs."""
    return make_package(tmp_path_factory.mktemp("later"), "VERSION=99.0", "BUNDLE_ALSO=postgresql nginx curl")


@pytest.fixture(scope="session")
def pristine():
    if os.geteuid() != 0:
        pytest.skip("debootstrap and systemd-nspawn need root")
    return pristine_root()


@pytest.fixture(scope="module")
def machine(pristine, release, later_release):
    """It names the releases so that they are downloaded before the network is cut."""
    with loopback_only(), booted(pristine) as machine:
        yield machine


@pytest.fixture(scope="module")
def installed(machine, release):
    with temporary_folder() as folder:
        bank = Bank(folder)
        with database(folder, bank.ca) as admin_url:
            bank.install(release, machine, admin_url)
            yield bank
            bank.disconnect()


@pytest.fixture
def bank(installed):
    """A bank whose operator has followed docs/operator/install.md."""
    # Tests restart the daemon more often than systemd allows.
    installed.machine.shell("systemctl reset-failed")
    installed.disconnect()
    return installed
