"""Certificates and revocation lists, as a bank's PKI team would issue them."""
import base64
import datetime
import hashlib
import secrets
from dataclasses import dataclass
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

PEM = serialization.Encoding.PEM
BOTH_ENDS = (ExtendedKeyUsageOID.CLIENT_AUTH, ExtendedKeyUsageOID.SERVER_AUTH)


def in_days(days):
    return datetime.datetime.utcnow() + datetime.timedelta(days=days)


@dataclass(frozen=True)
class Identity:
    """A certificate and its key, in PEM files."""
    cert: Path
    key: Path

    @property
    def certificate(self):
        return x509.load_pem_x509_certificate(Path(self.cert).read_bytes())

    @property
    def private_key(self):
        return serialization.load_pem_private_key(Path(self.key).read_bytes(), None)

    @property
    def name(self):
        """The name under which a configuration lists this caller."""
        for extension in self.certificate.extensions:
            if isinstance(extension.value, x509.SubjectAlternativeName):
                return extension.value[0].value
        return self.certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)[0].value


def issue(folder, issuer, common_name, *, dns=(), uri=(), days=(-1, 30), is_ca=False, usages=BOTH_ENDS):
    """Self-signed when `issuer` is None. `days` is the validity, counted from now."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])
    builder = x509.CertificateBuilder(
        issuer.certificate.subject if issuer else subject, subject, key.public_key(),
        x509.random_serial_number(), in_days(days[0]), in_days(days[1]),
    ).add_extension(x509.BasicConstraints(is_ca, None), critical=True)
    if not is_ca:
        builder = builder.add_extension(x509.ExtendedKeyUsage(usages), critical=False)
    if names := [*map(x509.DNSName, dns), *map(x509.UniformResourceIdentifier, uri)]:
        builder = builder.add_extension(x509.SubjectAlternativeName(names), critical=False)
    certificate = builder.sign(issuer.private_key if issuer else key, hashes.SHA256())
    stem = secrets.token_hex(6)
    identity = Identity(folder / f"{stem}.crt", folder / f"{stem}.key")
    identity.cert.write_bytes(certificate.public_bytes(PEM))
    identity.key.touch(0o600)
    identity.key.write_bytes(
        key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    return identity


def revocation_list(folder, issuer, revoked, *, days=(-1, 7), is_delta=False):
    builder = x509.CertificateRevocationListBuilder(
        issuer.certificate.subject, in_days(days[0]), in_days(days[1]))
    if is_delta:
        builder = builder.add_extension(x509.DeltaCRLIndicator(1), critical=True)
    for identity in revoked:
        entry = x509.RevokedCertificateBuilder(identity.certificate.serial_number, in_days(days[0]))
        builder = builder.add_revoked_certificate(entry.build())
    path = folder / f"{secrets.token_hex(6)}.crl"
    path.write_bytes(builder.sign(issuer.private_key, hashes.SHA256()).public_bytes(PEM))
    return path


def bundle(folder, *identities):
    path = folder / f"{secrets.token_hex(6)}.pem"
    path.write_bytes(b"".join(Path(identity.cert).read_bytes() for identity in identities))
    return path


def pin(identity):
    key = identity.certificate.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    return "sha256/" + base64.b64encode(hashlib.sha256(key).digest()).decode()
