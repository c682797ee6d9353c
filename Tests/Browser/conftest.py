"""One demo and one Chromium serve the whole run. Each test has a new origin, with nothing stored."""
import contextlib

import pytest

pytest.register_assert_rewrite("support", "phone")

from phone import Camera, Phone  # noqa: E402
from support import Appliance, Demo, pki, temporary_folder  # noqa: E402
from support.chromium import chromium  # noqa: E402
from support.link import Link  # noqa: E402


@pytest.fixture(scope="session")
def folder():
    with temporary_folder() as path:
        yield path


@pytest.fixture(scope="session")
def demo(folder):
    with Demo(folder / "demo") as running:
        yield running


@pytest.fixture(scope="session")
def identity(demo, folder):
    return pki.issue(folder, demo.ca, "localhost", dns=["localhost"])


@pytest.fixture(scope="session")
def camera(identity, folder):
    film = folder / "camera.mjpeg"
    film.touch()
    arguments = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    with chromium(identity, arguments=arguments, logs=["browser", "performance"]) as driver:
        yield Camera(driver, film)


@pytest.fixture(scope="session")
def no_camera(identity):
    arguments = ["--use-fake-device-for-media-stream=device-count=0"]
    with chromium(identity, arguments=arguments, logs=["browser", "performance"]) as driver:
        yield Camera(driver)


@pytest.fixture
def new_phone(demo, identity, camera):
    """With `settings`, the phone talks to an appliance of its own."""
    with contextlib.ExitStack() as stack:

        def make(product="COMPTE_COURANT", locale="fr", settings=None, camera=camera):
            site, upstream = demo, (demo.gateway_port,)
            if settings is not None:
                site = stack.enter_context(Appliance(demo, settings)).start()
                upstream = (site.port, site.callers["gateway"])
            link = stack.enter_context(Link(identity, demo.ca.cert, *upstream))
            return stack.enter_context(Phone(camera, link, site.customer(product), locale))

        yield make
