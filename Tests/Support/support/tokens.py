"""The bank's token issuer. Tokens are put together by hand, so that a test can spell them any way."""
import base64
import json
import time
from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric import ec, rsa
from jwt.algorithms import get_default_algorithms


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def present(members):
    return {name: value for name, value in members.items() if value is not None}


def lifetime(start=0, end=900):
    """The time claims of a token, in seconds from now."""
    now = int(time.time())
    return {"iat": now + start, "nbf": now + start, "exp": now + end}


def signing_input(header, claims):
    """Each part is a dictionary, whose None members are left out, or the very bytes."""
    parts = [part if isinstance(part, bytes) else json.dumps(present(part)).encode()
             for part in (header, claims)]
    return ".".join(map(base64url, parts))


@dataclass(frozen=True)
class Signer:
    key: object
    kid: str
    algorithm: str = "RS256"

    @classmethod
    def generate(cls, kid, algorithm="RS256", bits=2048):
        if algorithm == "ES256":
            return cls(ec.generate_private_key(ec.SECP256R1()), kid, algorithm)
        return cls(rsa.generate_private_key(65537, bits), kid, algorithm)

    def sign(self, claims, **header):
        text = signing_input({"alg": self.algorithm, "typ": "JWT", "kid": self.kid, **header}, claims)
        return f"{text}.{base64url(get_default_algorithms()[self.algorithm].sign(text.encode(), self.key))}"

    def jwk(self, **members):
        numbers = self.key.public_key().public_numbers()
        if self.algorithm == "ES256":
            x, y = (base64url(number.to_bytes(32, "big")) for number in (numbers.x, numbers.y))
            key = {"kty": "EC", "crv": "P-256", "x": x, "y": y}
        else:
            key = {
                "kty": "RSA", "n": base64url(numbers.n.to_bytes(self.key.key_size // 8, "big")), "e": "AQAB"}
        return present({**key, "kid": self.kid, "use": "sig", "alg": self.algorithm, **members})


def write_key_set(path, *keys):
    """Replaces the file in one step, as a careful operator would."""
    draft = path.with_suffix(".new")
    draft.write_text(json.dumps({"keys": keys}))
    draft.replace(path)
    return path
