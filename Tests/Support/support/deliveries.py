"""One hierarchy of certificates, in every form that a PKI team sends, as OpenSSL's own tool writes them."""
import base64
import codecs

from . import pki
from .system import run

PASSPHRASE = " mot de passé "


class Hierarchy:
    """A root, an issuing CA that signs with RSA-PSS, an RSA server, and two callers, one of them revoked."""

    def __init__(self, folder):
        self.folder, self.passphrase = folder, folder / "passphrase"
        self.passphrase.write_text(PASSPHRASE + "\n")
        pss = ["-sigopt", "rsa_padding_mode:pss"]
        leaf = ["-addext", "basicConstraints=CA:FALSE", *pss]
        self.root = self.issue("root", None, "-newkey", "rsa:2048", *pss)
        self.issuing = self.issue("issuing", self.root, "-newkey", "rsa-pss", *pss)
        self.server = self.issue("localhost", self.issuing, "-newkey", "rsa:2048", *leaf)
        elliptic = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
        self.caller, self.revoked = (
            self.issue(name, self.issuing, *elliptic, *leaf) for name in ("caller", "revoked"))
        self.bundle = pki.bundle(folder, self.issuing, self.root)
        serial = self.revoked.certificate.serial_number.to_bytes(20, "big").lstrip(b"\0").hex().upper()
        (folder / "index").write_text(f"R\t490101000000Z\t200101000000Z\t{serial}\tunknown\t/CN=revoked\n")
        (folder / "ca.cnf").write_text("[ca]\ndefault_ca=it\n[it]\ndatabase=index\ndefault_md=sha256\n")
        self.crl = folder / "issuing.crl"
        self.crl.write_bytes(self.openssl(
            "ca", "-config", "ca.cnf", "-gencrl", "-crldays", 7, "-cert", self.issuing.cert,
            "-keyfile", self.issuing.key))

    def openssl(self, *words):
        run("openssl", *words, "-out", "output", cwd=self.folder)
        return (self.folder / "output").read_bytes()

    def issue(self, name, issuer, *options):
        identity = pki.Identity(self.folder / f"{name}.crt", self.folder / f"{name}.key")
        signer = ["-CA", issuer.cert, "-CAkey", issuer.key] if issuer else []
        identity.cert.write_bytes(self.openssl(
            "req", "-x509", "-nodes", "-days", 90, "-subj", f"/O=Banque X/CN={name}", "-keyout", identity.key,
            "-addext", f"subjectAltName=DNS:{name}", *signer, *options))
        return identity

    def der(self, identity):
        return self.openssl("x509", "-in", identity.cert, "-outform", "DER")

    def p7b(self, form, *identities):
        chain = pki.bundle(self.folder, *identities)
        return self.openssl("crl2pkcs7", "-nocrl", "-certfile", chain, "-outform", form)

    def pfx(self, *options):
        return self.openssl(
            "pkcs12", "-export", "-in", self.server.cert, "-inkey", self.server.key, "-certfile", self.bundle,
            "-passout", f"file:{self.passphrase}", *options)

    def key(self, tool, *options):
        return self.openssl(tool, "-in", self.server.key, "-passout", f"file:{self.passphrase}", *options)

    def pem(self, *identities):
        return b"".join(identity.cert.read_bytes() for identity in identities)

    def delivery(self, form, folder):
        """The tls settings for one form. Every file has the same misleading extension."""
        usual = {
            "certificate": self.pem(self.server, self.issuing), "key": self.server.key.read_bytes(),
            "client_ca": self.bundle.read_bytes(), "crl": self.crl.read_bytes()}
        files = {name: SAVED[form](content) for name, content in usual.items()} if form in SAVED else {
            **usual, **PACKED[form](self)}
        settings = {name: content and folder / f"{name}.txt" for name, content in files.items()}
        for name, path in settings.items():
            if path:
                path.write_bytes(files[name])
        return settings


def locked(**files):
    return {"key_passphrase_file": codecs.BOM_UTF8 + PASSPHRASE.encode() + b"\r\n", **files}


# What an editor or a mail program does to a PEM file.
SAVED = {
    "pem": lambda pem: pem,
    "bom-crlf": lambda pem: pem.replace(b"\n", b"\r\n").replace(b"-----B", codecs.BOM_UTF8 + b"-----B"),
    "utf-16": lambda pem: pem.decode().replace("\n", "\r\n").encode("utf-16"),
    "one-line": lambda pem: pem.replace(b"\n", b" "),
    "quoted-mail": lambda pem: (
        b"Voil\xe0,\n-----Message d'origine-----\n> " + pem.replace(b"\n", b"\n> ") + b"\n-- \nPKI"),
}

PACKED = {
    "leaf-only": lambda it: {"certificate": it.pem(it.server)},
    "any-order": lambda it: {"certificate": it.pem(it.root, it.caller, it.server, it.issuing, it.root)},
    "one-file": lambda it: {"certificate": it.server.key.read_bytes() + it.pem(it.server), "key": None},
    "der": lambda it: {
        "certificate": it.der(it.server), "client_ca": it.der(it.root) + it.der(it.issuing),
        "key": it.key("pkey", "-outform", "DER"), "crl": it.openssl("crl", "-in", it.crl, "-outform", "DER")},
    "bare-base64": lambda it: {
        "certificate": base64.encodebytes(it.der(it.server)),
        "client_ca": base64.b64encode(it.p7b("DER", it.root, it.issuing))},
    "p7b": lambda it: {
        "certificate": it.p7b("DER", it.root, it.issuing, it.server),
        "client_ca": it.p7b("PEM", it.root, it.issuing).replace(b"PKCS7", b"CERTIFICATE")},
    "pfx": lambda it: locked(certificate=it.pfx(), key=None),
    "pfx-rc2": lambda it: locked(certificate=it.pfx("-legacy"), key=None),
    "pfx-3des": lambda it: locked(certificate=it.pfx("-legacy", "-descert"), key=None),
    "pfx-no-passphrase": lambda it: {"certificate": it.pfx("-legacy", "-passout", "pass:"), "key": None},
    "encrypted-pkcs8": lambda it: locked(key=it.key("pkey", "-aes256")),
    "encrypted-der": lambda it: locked(key=it.key("pkcs8", "-topk8", "-outform", "DER")),
    "encrypted-pkcs1": lambda it: locked(key=it.key("rsa", "-traditional", "-des3").replace(b"\n", b"\r\n")),
}

FORMS = [*SAVED, *PACKED]
