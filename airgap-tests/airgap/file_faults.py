"""The files that an air gap keeps from being fetched: the issuer's key set, and the CRL."""

import datetime
import json
import signal
from collections.abc import Callable, Iterator
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from .bank import public_key
from .phone import Line
from .rupture import PROBES, Expectation, Scene, rupture
from .system import comes_true
from .witness import Journal, Meter

RELOAD_REFUSED = "les deux appliances ont refusé de recharger"


def reload(scene: Scene, outcome: str) -> Callable[[], bool]:
    """Gives a way to ask whether both appliances have journalled this outcome."""
    journals = [Journal(appliance.log) for appliance in scene.bank.appliances]
    for appliance in scene.bank.appliances:
        appliance.send(signal.SIGHUP)
    return lambda: all(journal.has(f'"{outcome}"') for journal in journals)


def replaced(
    scene: Scene, file: Path, content: bytes | None, is_in_use: Callable[[], bool] = lambda: True
) -> Iterator[Expectation]:
    aside = file.rename(file.with_suffix(".aside"))
    if content:
        file.write_bytes(content)
    has_reloaded = reload(scene, "reloaded" if content else "reload.refused")
    yield Expectation(lambda: has_reloaded() and is_in_use(), served=PROBES)
    # A kept connection would not meet the list, nor a token already seen the keys.
    token = {"Authorization": f"Bearer {scene.bank.token(session := f'ksn_{scene.chance.getrandbits(64)}')}"}
    for appliance in scene.bank.appliances:
        if (
            reply := Line(scene.bank, appliance).attempt("GET", f"/kyc/v1/sessions/{session}", token)
        ).status != 404:
            scene.findings.append(f"Un nouveau client n’a pas été admis ({reply.status}).")
    aside.replace(file)
    if not comes_true(reload(scene, "reloaded"), 10):
        scene.findings.append("Le fichier remis en place n’a pas été rechargé.")


@rupture(
    "key-set", "Clés de l’émetteur absentes", "Le fichier JWKS disparaît, puis on recharge.", RELOAD_REFUSED
)
def key_set(scene: Scene) -> Iterator[Expectation]:
    yield from replaced(scene, scene.bank.key_set, None)


@rupture("crl", "Liste de révocation absente", "La CRL disparaît, puis on recharge.", RELOAD_REFUSED)
def crl(scene: Scene) -> Iterator[Expectation]:
    yield from replaced(scene, scene.bank.crl, None)


@rupture(
    "key-set-stale",
    "Clés de l’émetteur périmées",
    "L’émetteur signe avec une clé absente du JWKS, qui est ensuite mis à jour.",
    "le jeton a été refusé",
)
def key_set_stale(scene: Scene) -> Iterator[Expectation]:
    bank, key = scene.bank, rsa.generate_private_key(65537, 2048)
    line, token = Line(bank, scene.victim()), {"Authorization": f"Bearer {bank.token('ksn_1', key)}"}

    def status() -> int:
        return line.attempt("GET", "/kyc/v1/sessions/ksn_1", token).status

    yield Expectation(lambda: status() == 401, served=PROBES)
    draft = bank.key_set.with_suffix(".new")
    draft.write_text(json.dumps({"keys": [public_key(bank.token_key), public_key(key)]}))
    draft.replace(bank.key_set)
    # There is no such session, which only a caller who was let in can learn.
    if not comes_true(lambda: status() == 404, 10):
        scene.findings.append("La nouvelle clé n’a pas été prise en compte.")


@rupture(
    "crl-stale",
    "Liste de révocation périmée",
    "Une CRL échue depuis un mois est chargée.",
    "les métriques des deux appliances la disent échue",
)
def crl_stale(scene: Scene) -> Iterator[Expectation]:
    bank = scene.bank
    issuer = x509.load_pem_x509_certificate(bank.ca.read_bytes()).subject
    key = serialization.load_pem_private_key(bank.ca.with_suffix(".key").read_bytes(), None)
    assert isinstance(key, ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey)
    issued, due = (datetime.datetime.utcnow() - datetime.timedelta(days) for days in (37, 30))
    stale = x509.CertificateRevocationListBuilder(issuer, issued, due).sign(key, hashes.SHA256())
    days_left = [Meter(bank, appliance, 'expiry_days{what="crl"}') for appliance in bank.appliances]
    content = stale.public_bytes(serialization.Encoding.PEM)
    yield from replaced(scene, bank.crl, content, lambda: all(days.value() < 0 for days in days_left))


ALL = [key_set, crl]
ONCE = [key_set_stale, crl_stale]
