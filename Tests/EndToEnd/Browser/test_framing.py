"""When the camera takes a document's photo by itself."""
import io

import pytest
from PIL import Image

from support import cin, framing
from support.phone import photograph


def test_a_card_is_green_only_with_its_four_corners_in_the_guide(no_camera):
    looks = list(framing.looks(no_camera.driver, range(24)))
    inside = [look.is_green for look in looks if look.is_in_guide]
    outside = [look.is_green for look in looks if not look.is_in_guide]
    assert len(outside) >= 20 and not any(outside)
    assert sum(inside) >= 0.8 * len(inside) >= 12


@pytest.mark.slow
def test_the_shutter_waits_for_the_corners_and_for_the_card_to_be_turned(new_phone):
    front = photograph(cin.front())
    cut = io.BytesIO()
    Image.open(io.BytesIO(front)).resize((1280, 960), box=(240, 90, 1280, 870)).save(cut, "JPEG")
    phone = new_phone().open_link().accept().shows("front").hold(cut.getvalue())
    watch = """new Promise((done) => {
        const seen = new Set();
        setInterval(() => seen.add(document.querySelector("[data-hint]")?.dataset.hint ?? "gone"), 20);
        setTimeout(() => done([...seen]), 3000);
    })"""
    assert phone.reads("hint.corners").shows("front", "front-cut").result(watch) == ["corners"]
    phone.photograph("front", front).shows("back").hold(photograph(cin.front(), seed=1))
    assert phone.reads("hint.turn").shows("back", "back-not-turned").result(watch) == ["turn"]
    phone.photograph("back", photograph(cin.back())).reads("identity.unread")
    phone.shows("identity", "identity-unread")
