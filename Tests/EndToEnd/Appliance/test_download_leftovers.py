"""A download's decrypted files do not outlive the daemon."""
import json

from support import samples


def test_a_daemon_killed_during_a_download_leaves_nothing(new_appliance, folder, monkeypatch):
    site = new_appliance(start=False)
    with monkeypatch.context() as patch:
        patch.setenv("TMPDIR", str(folder))
        site.start()
    customer = site.customer("COMPTE_BASIQUE").begin().complete("identity")
    # More than the sockets hold, so the download is still being sent when the reader stops.
    customer.complete("document", front=customer.upload(samples.png(12 << 20))).finish()
    body = json.dumps({"case": customer.id}).encode()
    with site.wire("staff_gateway", headers=site.staff("compliance").headers) as wire:
        wire.send(wire.head("POST", "/kyc/v1/audit/exports", {"Content-Length": len(body)}) + body)
        assert b" 200 " in wire.input.readline()
        site.kill()
    assert list(folder.iterdir()) == []
