"""The flow without screens, in troubles that the shared scenarios cannot cause."""
import contextlib

import pytest


def queue_a_document(stage):
    """Gives the draft's folder."""
    stage.step_play("up_to_the_document")
    stage.step_network("down")
    stage.step_do("record", step="document", files={"front": stage.values["picture"]})
    [folder] = stage.folder.glob("session-*")
    return folder


def submits_that_document(stage):
    stage.step_play("submit")
    stage.step_check("evidence", files=[stage.values["picture"]])


@contextlib.contextmanager
def unreadable(file):
    """A folder takes its place, since permissions do not stop root."""
    aside = file.rename(file.with_name("aside"))
    file.mkdir()
    yield
    file.rmdir()
    aside.rename(file)


def test_a_capture_that_cannot_be_stored_is_refused_and_the_one_that_waits_is_kept(stage):
    obstacle = queue_a_document(stage) / "draft.new/full"
    obstacle.mkdir(parents=True)
    stage.step_do("record", step="document", files={"front": "c2Vjb25k"}, fails="E_UNAVAILABLE")
    stage.step_happen("app_killed")
    obstacle.rmdir()
    obstacle.parent.rmdir()
    stage.step_network("up")
    stage.step_play("start")
    submits_that_document(stage)


def test_what_waits_is_still_sent_from_a_full_phone(stage):
    (queue_a_document(stage) / "draft.new/full").mkdir(parents=True)
    stage.step_do("record", step="document", files={"front": "c2Vjb25k"}, fails="E_UNAVAILABLE")
    stage.step_network("up")
    submits_that_document(stage)


def test_a_draft_that_cannot_be_read_just_now_is_not_replaced(stage):
    folder = queue_a_document(stage)
    stage.step_happen("app_killed")
    stage.step_network("up")
    stage.step_do("configure")
    with unreadable(folder / "draft"):
        stage.step_do("open", fails="E_UNAVAILABLE")
    stage.step_do("open")
    submits_that_document(stage)


def test_a_capture_that_cannot_be_read_just_now_is_sent_later(stage):
    folder = queue_a_document(stage)
    stage.step_happen("app_killed")
    [capture] = [file for file in folder.iterdir() if file.stem not in ("draft", "events")]
    with unreadable(capture):
        stage.step_play("start")
        stage.step_network("up")
        stage.step_do("sync", fails="E_UNAVAILABLE")
    submits_that_document(stage)


def test_a_draft_that_no_longer_decrypts_gives_way_to_the_appliances_session(stage):
    folder = queue_a_document(stage)
    stage.step_happen("app_killed")
    stage.step_network("up")
    (folder / "draft").write_bytes(bytes(100))
    stage.step_do("configure")
    stage.step_do("open", gives={"steps": {"identity": "completed", "document": "pending"}})


@pytest.mark.parametrize("sdk", ["kotlin"], indirect=True)
def test_an_opening_that_waited_for_its_region_does_not_close_a_later_one(stage):
    stage.step_do("configure", regions=[{"tenant_id": stage.site.tenant, "api_base": stage.values["url"]}])
    stage.step_do("overtaken_open", fails="E_STATE_CONFLICT")
    stage.step_play("consent")
