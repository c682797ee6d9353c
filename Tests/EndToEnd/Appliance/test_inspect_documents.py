"""`inspect mrz` and `inspect chip`, and the files in which CSCAs come."""
import base64
import json
import shutil

import pytest
from cryptography import x509

from support import run, vector, vitakyc
from support.passports import Passport, Signer, ldif

CARD = "I<UTOZX4815260<376<<<<<<<<<<<<\n9107049F3302185UTO<<<<<<<<<<<8\nEXEMPLE<<ESSAI<<<<<<<<<<<<<<<<\n"
SPECIMENS = ["bsi-2008", "bsi-tr03105-5", "etsi-tr103200", "nl-specimen-2006"]


def inspect(*words, status=0):
    return json.loads(vitakyc("inspect", *words, "--json", status=status).stdout)


def written(file, content):
    file.write_bytes(content)
    return file


def flipped(content, place):
    changed = bytearray(content)
    changed[place] ^= 1
    return bytes(changed)


@pytest.fixture(scope="module")
def csca():
    return Signer()


@pytest.fixture
def chip(csca, folder):
    return Passport(Signer(csca)).save(folder / "chip")


def test_each_public_mrz_gives_its_fields_and_verdicts(folder):
    cases = json.loads(vector("mrz/specimens.json").read_text())["cases"]
    renamed = {"primary": "family_name", "secondary": "given_names"}
    assert len(cases) == 32
    for case in cases:
        file = written(folder / "mrz", "\n".join(case["lines"]).encode())
        assert inspect("mrz", file, status=0 if case["valid"] else 1) == {
            "valid": case["valid"],
            "format": case["format"],
            "checks": case["checks"],
            **{renamed.get(name, name): value for name, value in case["fields"].items()},
        }, case["id"]


@pytest.mark.parametrize(
    "content",
    [
        CARD.encode(),
        CARD.lower().encode(),
        CARD.replace("\n", "").encode(),
        " ".join(CARD).encode(),
        CARD.replace("\n", "\r\n").encode("utf-8-sig"),
        CARD.encode("utf-16"),
        f"\u200f{CARD}\u00a0".encode(),
    ],
    ids=["clean", "lower case", "one line", "spaces", "windows", "utf-16", "pasted"],
)
def test_an_mrz_reads_however_it_was_saved(folder, content):
    report = inspect("mrz", written(folder / "mrz", content))
    assert (report["valid"], report["document_number"], report["given_names"]) == (
        True,
        "ZX481526037",
        "ESSAI",
    )


@pytest.mark.parametrize(
    "content, told",
    [
        (b"", "0 characters"),
        (CARD[:-2].encode(), "89 characters"),
        (b"\xff\xd8\xff\xe0", "UTF-8"),
        (CARD.replace("<376", "«376").encode(), "character 15"),
    ],
)
def test_what_is_no_mrz_is_refused_with_its_cause(folder, content, told):
    report = inspect("mrz", written(folder / "scan.txt", content), status=1)
    assert report["valid"] is False and told in report["error"] and "scan.txt" in report["error"]


@pytest.mark.parametrize("name", SPECIMENS)
def test_each_public_chip_gives_its_expected_result(name):
    expected = json.loads(vector("emrtd/expected.json").read_text())[name]
    unlisted = {group[2:]: False for group in expected["present_but_not_in_sod"]}
    kept = {group[2:]: True for group, facts in expected["data_groups"].items() if facts["file"] == "match"}
    report = inspect("chip", vector(f"emrtd/{name}"), status=1 if unlisted else 0)
    assert (report["signature_valid"], report["trusted"], report["hash"]) == (
        True,
        False,
        expected["lds_hash"],
    )
    assert report["data_groups"] == {**kept, **unlisted}
    assert report["signed_groups"] == sorted(int(group[2:]) for group in expected["data_groups"])


@pytest.mark.parametrize("name", SPECIMENS)
def test_each_altered_copy_of_a_public_chip_fails(name, folder):
    copy = shutil.copytree(vector(f"emrtd/{name}"), folder / "chip", copy_function=shutil.copyfile)
    for file in [*copy.glob("DG*.bin"), copy / "EF_SOD.bin"]:
        original = file.read_bytes()
        for content in (flipped(original, -1), flipped(original, 80), original[:-1], original + b"x"):
            file.write_bytes(content)
            report = inspect("chip", copy, status=1)
            verdict = report["data_groups"][file.stem[2:]] if "DG" in file.name else report["signature_valid"]
            assert verdict is False, file.name
        file.write_bytes(original)


@pytest.mark.parametrize("kind", ["ec", "explicit", "rsa", "pss"])
@pytest.mark.slow
def test_a_chip_is_trusted_under_its_csca_and_not_under_a_namesake(kind, folder):
    csca = Signer(kind=kind)
    passport = Passport(Signer(csca, kind=kind))
    chip = passport.save(folder / "chip")
    run(
        "openssl",
        "cms",
        "-verify",
        "-noverify",
        "-inform",
        "der",
        "-out",
        folder / "content",
        "-in",
        written(folder / "cms", passport.sod[4:]),
    )
    assert inspect("chip", chip, "--csca", written(folder / "csca", csca.pem))["trusted"] is True
    report = inspect("chip", chip, "--csca", written(folder / "csca", Signer(kind=kind).pem), status=1)
    assert (report["signature_valid"], report["trusted"], report["trust"]) == (True, False, "unknown_issuer")


def test_a_readers_own_names_and_padding_do_not_matter(chip):
    for old, new in {"EF_SOD.bin": "EF.SOD", "DG1.bin": "Datagroup1.bin", "DG2.bin": "ef_dg2.BIN"}.items():
        written(chip / new, (chip / old).read_bytes() + bytes(7))
        (chip / old).unlink()
    assert inspect("chip", chip)["data_groups"] == {"1": True, "2": True, "15": True}


def test_a_sod_may_name_its_signers_issuer_in_another_order(csca, chip, folder):
    before, name, after = (chip / "EF_SOD.bin").read_bytes().rpartition(csca.name.public_bytes())
    backwards = x509.Name(csca.name.rdns[::-1]).public_bytes()
    written(chip / "EF_SOD.bin", before + backwards + after)
    assert name and inspect("chip", chip, "--csca", written(folder / "csca", csca.der))["trusted"]
    written(chip / "EF_SOD.bin", before + backwards.replace(b"FR", b"DE") + after)
    assert inspect("chip", chip, status=1)["signature_valid"] is False


def test_a_hash_that_anyone_can_collide_is_refused(csca, folder):
    chip = Passport(Signer(csca), digest="md5").save(folder)
    assert "neither SHA-1 nor SHA-2" in inspect("chip", chip, status=1)["error"]


def test_a_folder_with_no_sod_could_not_be_inspected(folder):
    assert "EF_SOD.bin" in vitakyc("inspect", "chip", folder, status=2).stderr


def test_a_sod_without_dg1_verifies_no_identity(chip):
    for group in ("DG1", "DG2", "DG15"):
        (chip / f"{group}.bin").unlink()
        assert "no DG1.bin" in inspect("chip", chip, status=1)["error"]


@pytest.mark.parametrize("tag", [0x03, 0x07, 0x0C, 0x12, 0x1C, 0x1E, 0x30])
def test_a_name_that_is_no_text_still_gives_a_report(chip, tag):
    sod = (chip / "EF_SOD.bin").read_bytes()
    before, name, after = sod.rpartition(b"\x0c\x0dSpecimen CSCA")
    written(chip / "EF_SOD.bin", before + bytes([tag, 13, 0]) + b"\xff" * 12 + after)
    assert name and inspect("chip", chip, status=1)["signature_valid"] is False


def test_a_master_list_that_does_not_verify_costs_no_other_state(csca, chip, folder):
    other = Signer(country="DE")
    file = written(folder / "pkd.ldif", ldif(flipped(other.master_list(other), 200), csca.master_list(csca)))
    report = inspect("chip", chip, "--csca", file)
    assert report["trusted"] and "signature is wrong" in report["warnings"][0]
    foreign = Passport(Signer(other)).save(folder / "foreign")
    assert not inspect("chip", foreign, "--csca", file, status=1)["trusted"]


def test_kosovo_has_one_code_in_its_passports_and_another_in_its_csca(folder):
    kosovo = Signer(country="KS")
    file = written(folder / "csca", kosovo.der)
    own = Passport(Signer(kosovo), state="RKS").save(folder / "own")
    assert inspect("chip", own, "--csca", file)["trusted"]
    french = Passport(Signer(kosovo)).save(folder / "french")
    assert not inspect("chip", french, "--csca", file, status=1)["trusted"]


def test_cscas_load_from_each_kind_of_file(csca, chip, folder):
    other = Signer(country="DE", kind="explicit")
    bundle, listed = written(folder / "bundle", other.pem + csca.pem), other.master_list(other, csca)
    run("openssl", "crl2pkcs7", "-nocrl", "-certfile", bundle, "-outform", "der", "-out", folder / "p7b")
    directory = ldif(other.master_list(other), listed)
    forms = {
        "pem": bundle.read_bytes(),
        "der": csca.der,
        "p7b": (folder / "p7b").read_bytes(),
        "ml": listed,
        "ml in base64": base64.encodebytes(listed),
        "ldif": directory,
        "ldif from notepad": directory.decode().replace("\n", "\r\n").encode("utf-16"),
    }
    for form, content in forms.items():
        assert inspect("chip", chip, "--csca", written(folder / "file", content))["trusted"], form


def test_a_wrong_csca_file_is_named_with_its_cause(csca, chip, folder):
    listed = csca.master_list(csca)
    for content, told in [
        (b"", "empty"),
        (csca.pem[:-40], "cut short"),
        (listed[:-9], "cut short"),
        (b"PK\3\4", "unpack"),
        (flipped(listed, 200), "signature is wrong"),
        (Signer(csca).pem, "document signer is not a CSCA"),
        ((chip / "EF_SOD.bin").read_bytes()[4:], "no master list"),
        (ldif(listed)[:-200], "at line 8"),
        (ldif(), "no authority"),
    ]:
        file = written(folder / "received.ml", content)
        message = vitakyc("inspect", "chip", chip, "--csca", file, status=1).stderr
        assert "received.ml" in message and told in message
    report = inspect("chip", chip, "--csca", file, status=1)
    assert (report["signature_valid"], report["trusted"]) == (True, False) and told in report["error"]


def test_a_signer_is_trusted_only_in_its_time_country_and_role(csca, folder):
    signer, retired, foreign = Signer(csca), Signer(name="Old", days=(-900, -2)), Signer(country="DE")
    revoked, renewed = Signer(csca), Signer()
    # A namesake's list counts only if the bank has loaded the namesake.
    lists = renewed.revocation_list(revoked) + Signer().revocation_list(signer)
    file = written(folder / "trust", csca.der + renewed.der + retired.der + foreign.der + lists)
    for made_by, standing in [
        (signer, "trusted"),
        (revoked, "signer_revoked"),
        (Signer(foreign), "issuer_mismatch"),
        (Signer(csca, days=(-900, -2)), "signer_expired"),
        (Signer(csca, days=(2, 900)), "signer_expired"),
        (Signer(retired), "signer_expired"),
        (Signer(signer), "unknown_issuer"),
        (Signer(csca, use="2.23.136.1.1.3"), "unknown_issuer"),
    ]:
        chip = Passport(made_by).save(folder / "chip")
        report = inspect("chip", chip, "--csca", file, status=int(standing != "trusted"))
        assert (report["signature_valid"], report["trust"]) == (True, standing)
