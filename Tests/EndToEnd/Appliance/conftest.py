"""Fixtures. One demo serves the whole run; a test that needs other settings starts its own appliance."""
import contextlib

import pytest

pytest.register_assert_rewrite("support")

from support import Appliance, Demo, temporary_folder  # noqa: E402


@pytest.fixture(scope="session")
def demo():
    with temporary_folder() as folder, Demo(folder / "demo") as running:
        yield running


@pytest.fixture
def folder():
    with temporary_folder() as path:
        yield path


@contextlib.contextmanager
def appliance_maker(demo):
    with contextlib.ExitStack() as stack:
        def make(settings=None, *, beside=None, start=True):
            appliance = stack.enter_context(Appliance(demo, settings, beside=beside))
            return appliance.start() if start else appliance
        yield make


@pytest.fixture
def new_appliance(demo):
    """Makes appliances that last for one test."""
    with appliance_maker(demo) as make:
        yield make


@pytest.fixture(scope="module")
def module_appliance(demo):
    """Makes appliances that last for one file."""
    with appliance_maker(demo) as make:
        yield make


@pytest.fixture(scope="session")
def unmetered(demo):
    """An appliance with no rate limit to speak of, for tests that send many bad tokens or requests."""
    with appliance_maker(demo) as make:
        yield make({"limits": {"requests_per_second": 100_000, "request_burst": 100_000}})


@pytest.fixture
def customer(demo):
    """A customer whose session is open and who has consented."""
    return demo.customer().begin()
