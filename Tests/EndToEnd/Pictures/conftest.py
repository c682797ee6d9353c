import pytest
from jobs import models, serving


@pytest.fixture(scope="session")
def worker(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("worker"), "--seconds", "100") as caller:
        yield caller


@pytest.fixture(scope="session")
def face_worker(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("faces"), "--seconds", "100", "--models", models()) as caller:
        yield caller
