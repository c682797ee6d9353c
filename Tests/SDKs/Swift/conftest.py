"""One app is built for the whole run, and one demo serves it."""
import contextlib

import pytest

pytest.register_assert_rewrite("support", "bank_app")

from bank_app import App, build  # noqa: E402
from support import Demo, pki, temporary_folder  # noqa: E402
from support.gateways import Gateway  # noqa: E402


@pytest.fixture(scope="session")
def program():
    with temporary_folder() as folder:
        yield build(folder)


@pytest.fixture(scope="session")
def demo():
    with temporary_folder() as folder, Demo(folder / "demo") as running:
        yield running


@pytest.fixture
def folder():
    with temporary_folder() as path:
        yield path


@pytest.fixture
def new_identity(demo, folder):
    return lambda name="localhost", ca=demo.ca, **options: pki.issue(folder, ca, name, dns=[name], **options)


class Nginx(Gateway):
    """On the files that the bank is given."""

    def show(self, identity):
        self.install("public", identity)
        self.reload()
        self.pin = pki.pin(identity)
        return self


@pytest.fixture
def new_nginx(new_identity):
    with contextlib.ExitStack() as stack:
        yield lambda site: stack.enter_context(Nginx("nginx", [site, site])).show(new_identity())


@pytest.fixture
def nginx(new_nginx, demo):
    return new_nginx(demo)


@pytest.fixture
def app(program, demo, nginx, folder):
    return App(program, folder / "phone", demo.customer(), nginx.port, [nginx.pin])
