"""A stand-in for the picture worker, with the measures that a test chooses."""
import json

from .workers import stand_in

STATUS = {"ok": True, "protocol": 1, "faces": True, "model": "test", "mrz": False}
EXPOSURE = {"sharpness": 0.5, "glare": 0, "brightness": 0.5}
FACE = {**EXPOSURE, "eye_distance": 90, "yaw": 0, "descriptor": [0.123456] * 128}
MEASURES = {
    **EXPOSURE,
    "ok": True,
    "source": {"width": 1600, "height": 1200},
    "hash": "0123456789abcdef",
    "faces": [FACE],
}


def measures(**changes):
    return json.dumps({**MEASURES, **changes}).encode() + b"\n"


def worker(site, odd=lambda request: None):
    """It sees one face everywhere, unless `odd` has another answer."""

    def answer(request, _):
        usual = json.dumps(STATUS if request["job"] == "status" else MEASURES).encode() + b"\n"
        return usual if (other := odd(request)) is None else other

    return stand_in(site.folder / "worker.sock", answer)
