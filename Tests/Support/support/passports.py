"""Invented passports: a state's CSCA, its document signers, an MRZ, and a chip that answers a challenge."""
import base64
import hashlib
import re
import secrets
import subprocess

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils

from .der import integer, octets, oid, sequence, set_of, tagged
from .pki import PEM, in_days

DER = serialization.Encoding.DER
HASHES = {
    "sha1": "1.3.14.3.2.26",
    "sha224": "2.16.840.1.101.3.4.2.4",
    "sha256": "2.16.840.1.101.3.4.2.1",
    "sha384": "2.16.840.1.101.3.4.2.2",
    "sha512": "2.16.840.1.101.3.4.2.3",
    "md5": "1.2.840.113549.2.5",
}
TRAILERS = {"sha1": "bc", "sha224": "38cc", "sha256": "34cc", "sha384": "36cc", "sha512": "35cc"}
SECURITY_OBJECT, MASTER_LIST, MASTER_LIST_SIGNER = "2.23.136.1.1.1", "2.23.136.1.1.2", "2.23.136.1.1.3"
# What the holder of `Passport(signer)` declares.
HOLDER = {
    "given_name": "Éloïse",
    "family_name": "D'Exemple",
    "birth_date": "1991-07-04",
    "nationality": "FR",
    "document_type": "passport",
    "document_number": "21ZX48152",
}


def check_digit(text):
    values = (0 if letter == "<" else int(letter, 36) for letter in text)
    return str(sum(value * (7, 3, 1)[place % 3] for place, value in enumerate(values)) % 10)


def mrz(name="DEXEMPLE<<ELOISE", number="21ZX48152", state="FRA", birth="910704", expiry=None):
    """TD3. By default it expires in about five years."""
    expiry = expiry or f"{in_days(0).year % 100 + 5}0218"
    number, birth, expiry, optional = (
        field + check_digit(field) for field in (number.ljust(9, "<"), birth, expiry, "<" * 14)
    )
    composite = check_digit(number + birth + expiry + optional)
    return f"P<{state}{name:<<39.39}\n{number}{state}{birth}F{expiry}{optional}{composite}"


def new_key(kind):
    if kind in ("rsa", "pss"):
        return rsa.generate_private_key(65537, 2048)
    return ec.generate_private_key(ec.BrainpoolP256R1() if kind == "explicit" else ec.SECP256R1())


def public_key_info(key, kind):
    info = key.public_key().public_bytes(DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    if kind != "explicit":
        return info
    words = "openssl ec -pubin -inform der -pubout -outform der -param_enc explicit".split()
    return subprocess.run(words, input=info, capture_output=True, check=True).stdout


class Signer:
    """A key and its certificate: a CSCA if it has no `issuer`. `kind` is ec, explicit, rsa or pss."""

    def __init__(self, issuer=None, *, kind="ec", country="FR", name=None, days=(-1, 3650), use=None):
        self.kind, self.key, self.serial = kind, new_key(kind), x509.random_serial_number()
        name = name or ("Specimen signer" if issuer else "Specimen CSCA")
        self.name = x509.Name.from_rfc4514_string(f"CN={name},C={country}")
        self.issuer = issuer or self
        extensions = [("2.5.29.19", sequence(b"" if issuer else b"\x01\x01\xff"))]
        extensions += [("2.5.29.37", sequence(oid(use)))] if use else []
        body = sequence(
            tagged(0xA0, integer(2)),
            integer(self.serial),
            self.issuer.algorithm,
            self.issuer.name.public_bytes(),
            sequence(*(tagged(0x17, in_days(day).strftime("%y%m%d%H%M%SZ").encode()) for day in days)),
            self.name.public_bytes(),
            public_key_info(self.key, kind),
            tagged(0xA3, sequence(*(sequence(oid(name), octets(value)) for name, value in extensions))),
        )
        self.der = sequence(body, self.issuer.algorithm, tagged(0x03, b"\0", self.issuer.sign(body)))
        self.pem = x509.load_der_x509_certificate(self.der).public_bytes(PEM)

    @property
    def algorithm(self):
        sha256 = sequence(oid(HASHES["sha256"]))
        if self.kind == "pss":
            mask = sequence(oid("1.2.840.113549.1.1.8"), sha256)
            parameters = sequence(tagged(0xA0, sha256), tagged(0xA1, mask), tagged(0xA2, integer(24)))
            return sequence(oid("1.2.840.113549.1.1.10"), parameters)
        if self.kind == "rsa":
            return sequence(oid("1.2.840.113549.1.1.11"), tagged(0x05))
        return sequence(oid("1.2.840.10045.4.3.2"))

    def sign(self, message):
        if self.kind in ("ec", "explicit"):
            return self.key.sign(message, ec.ECDSA(hashes.SHA256()))
        scheme = padding.PSS(padding.MGF1(hashes.SHA256()), 24) if self.kind == "pss" else padding.PKCS1v15()
        return self.key.sign(message, scheme, hashes.SHA256())

    def signed_data(self, kind, content):
        sha256 = sequence(oid(HASHES["sha256"]))
        attributes = set_of(
            sequence(oid("1.2.840.113549.1.9.3"), set_of(oid(kind))),
            sequence(oid("1.2.840.113549.1.9.4"), set_of(octets(hashlib.sha256(content).digest()))),
        )
        info = sequence(
            integer(1),
            sequence(self.issuer.name.public_bytes(), integer(self.serial)),
            sha256,
            b"\xa0" + attributes[1:],
            self.algorithm,
            octets(self.sign(attributes)),
        )
        data = sequence(
            integer(3),
            set_of(sha256),
            sequence(oid(kind), tagged(0xA0, octets(content))),
            tagged(0xA0, self.der),
            set_of(info),
        )
        return sequence(oid("1.2.840.113549.1.7.2"), tagged(0xA0, data))

    def master_list(self, *authorities):
        content = sequence(integer(0), set_of(*(authority.der for authority in authorities)))
        return Signer(self, use=MASTER_LIST_SIGNER).signed_data(MASTER_LIST, content)

    def revocation_list(self, *signers):
        revoked = [x509.RevokedCertificateBuilder(signer.serial, in_days(-1)).build() for signer in signers]
        builder = x509.CertificateRevocationListBuilder(self.name, in_days(-1), in_days(90), [], revoked)
        return builder.sign(self.key, hashes.SHA256()).public_bytes(DER)


def ldif(*master_lists):
    """As the ICAO PKD writes it, with long lines folded."""
    text = "version: 1\n\ndn: dc=data,dc=download,dc=pkd,dc=icao,dc=int\nobjectclass: top\n"
    for content in master_lists:
        line = f"pkdMasterListContent:: {base64.b64encode(content).decode()}"
        folded = "\n ".join(re.findall(".{1,76}", line))
        text += f"\ndn: cn=Specimen,o=ml,c=FR,dc=data\nobjectclass: pkdMasterList\n{folded}\n"
    return text.encode()


class Passport:
    """`active` is the kind of the chip's own key, or None. The other `fields` are those of `mrz`."""

    def __init__(self, signer, *, active="ec", digest="sha256", **fields):
        self.mrz, self.key = mrz(**fields), active and new_key(active)
        self.groups = {
            1: tagged(0x61, tagged(0x5F1F, self.mrz.replace("\n", "").encode())),
            2: tagged(0x75, secrets.token_bytes(600)),
        }
        if active:
            self.groups[15] = tagged(0x6F, public_key_info(self.key, active))
        self.seal(signer, digest)

    def seal(self, signer, digest="sha256"):
        """Signs the groups as they are now."""
        listed = (
            sequence(integer(number), octets(hashlib.new(digest, content).digest()))
            for number, content in self.groups.items()
        )
        content = sequence(integer(0), sequence(oid(HASHES[digest])), sequence(*listed))
        self.sod = tagged(0x77, signer.signed_data(SECURITY_OBJECT, content))

    def answer(self, challenge, digest="sha256"):
        """Active authentication: plain ECDSA, or ISO 9796-2."""
        if isinstance(self.key, ec.EllipticCurvePrivateKey):
            signature = self.key.sign(challenge, ec.ECDSA(getattr(hashes, digest.upper())()))
            return b"".join(half.to_bytes(32) for half in utils.decode_dss_signature(signature))
        numbers, size, trailer = (
            self.key.private_numbers(),
            self.key.key_size // 8,
            bytes.fromhex(TRAILERS[digest]),
        )
        nonce = secrets.token_bytes(size - 1 - hashlib.new(digest).digest_size - len(trailer))
        block = b"\x6a" + nonce + hashlib.new(digest, nonce + challenge).digest() + trailer
        return pow(int.from_bytes(block), numbers.d, numbers.public_numbers.n).to_bytes(size)

    def step(self, challenge=None, digest="sha256", **changes):
        """The nfc step's body. `changes` replace its parts, as bytes, and None leaves one out."""
        parts = {"sod": self.sod, **{f"dg{number}": content for number, content in self.groups.items()}}
        if challenge and self.key:
            parts["signature"] = self.answer(base64.b64decode(challenge), digest)
        body = {name: base64.b64encode(part).decode() for name, part in {**parts, **changes}.items() if part}
        return {**body, "challenge": challenge} if challenge else body

    def save(self, folder):
        folder.mkdir(exist_ok=True)
        (folder / "EF_SOD.bin").write_bytes(self.sod)
        for number, content in self.groups.items():
            (folder / f"DG{number}.bin").write_bytes(content)
        return folder
