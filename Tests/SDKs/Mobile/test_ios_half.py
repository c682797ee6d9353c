"""The Swift half of React Native and Flutter, on Linux."""
import json
import subprocess

import pytest

from support import pki
from support.system import ROOT


@pytest.mark.parametrize("sdk", ["swift"], indirect=True)
def test_a_refused_configure_leaves_the_last_good_one_in_place(sdk, identities, tmp_path):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    with subprocess.Popen([*sdk.command, "--native-half"], **options) as half:

        def error_of(call):
            print(0, call, file=half.stdin, flush=True)
            return json.loads(half.stdout.readline().removeprefix("0 ")).get("error")

        def configure(tenant):
            place = {"tenantId": tenant, "apiBase": "https://localhost/kyc"}
            return json.dumps({"type": "configure", "pinnedSha256": [pki.pin(identities["bank"])], **place})

        print(json.dumps({"storage_dir": str(tmp_path)}), file=half.stdin)
        assert error_of("bridge") == "E_STATE_CONFLICT"
        assert error_of(configure("TN-BANQUEX")) is None
        for tenant, code in (("MA-BANQUEX", "E_TENANT_LOCKED"), ("", "E_INVALID_INPUT")):
            assert error_of(configure(tenant)) == code
            assert error_of("bridge") is None
