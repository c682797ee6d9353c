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


def usual(request):
    """A document is another picture than the selfie, and its portrait another photograph of the same face."""
    if request.get("subject") not in ("document", "reverse"):
        return {}
    return {"hash": "fedcba9876543210", "faces": [{**FACE, "yaw": 0.05, "descriptor": [0.15] * 128}]}


def worker(site, odd=lambda request: None):
    """It sees one face everywhere, unless `odd` has another answer."""

    def answer(request, _):
        if (other := odd(request)) is not None:
            return other
        if request["job"] == "status":
            return json.dumps(STATUS).encode() + b"\n"
        return measures(**usual(request))

    return stand_in(site.folder / "worker.sock", answer)
