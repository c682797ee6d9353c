"""The browser tests' demo and Chromium, around each SDK's conformance runner."""
import contextlib

import pytest
import yaml

pytest.register_assert_rewrite("support", "phone", "harness", "app")

from app import App  # noqa: E402
from harness.runners import runner  # noqa: E402
from harness.stage import Stage  # noqa: E402
from phone import Camera, Phone  # noqa: E402
from support import Demo, pki, temporary_folder  # noqa: E402
from support.chromium import chromium  # noqa: E402
from support.link import Link  # noqa: E402
from support.system import ROOT  # noqa: E402


@pytest.fixture(scope="session")
def folder():
    with temporary_folder() as path:
        yield path


@pytest.fixture(scope="session")
def demo(folder):
    with Demo(folder / "demo") as running:
        yield running


@pytest.fixture(scope="session")
def identities(demo, folder):
    return {name: pki.issue(folder, demo.ca, "localhost", dns=["localhost"]) for name in ("bank", "other")}


@pytest.fixture(scope="session")
def camera(identities, folder):
    film = folder / "camera.mjpeg"
    film.touch()
    arguments = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    with chromium(*identities.values(), arguments=arguments, logs=["browser", "performance"]) as driver:
        yield Camera(driver, film)


@pytest.fixture(scope="session", params=["kotlin", "react-native", "dart"])
def sdk(request):
    entry = yaml.safe_load((ROOT / "Tests/SDKs/Conformance/runners.yaml").read_text())[request.param]
    with runner(request.param, entry, None) as built:
        yield built


@pytest.fixture
def stage(sdk, demo, identities):
    """A conformance scenario with no steps yet, for what only these SDKs can be put through."""
    parts = yaml.safe_load((ROOT / "Tests/SDKs/Conformance/parts.yaml").read_text())
    keys = {"current": identities["bank"], "interceptor": identities["other"]}
    with Stage(demo, keys, sdk, {"steps": []}, parts) as played:
        played.play()
        yield played


@pytest.fixture
def app(sdk, demo, identities, camera):
    with contextlib.ExitStack() as stack:
        link = stack.enter_context(Link(identities["bank"], demo.ca.cert, demo.gateway_port))
        phone = stack.enter_context(Phone(camera, link, demo.customer(), "fr"))
        storage = stack.enter_context(temporary_folder())
        yield stack.enter_context(App(sdk, phone, pki.pin(identities["bank"]), storage))
