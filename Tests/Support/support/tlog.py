"""A verifier of checkpoints and receipts, written from docs/auditor/formats.md alone."""
import base64
import hashlib
import json

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey


def leaf(line):
    return hashlib.sha256(b"\0" + line.encode()).digest()


def parent(left, right):
    return hashlib.sha256(b"\1" + left + right).digest()


def split(size):
    """The size of a tree's left half."""
    return 1 << (size - 1).bit_length() - 1


def root(lines):
    if len(lines) < 2:
        return leaf(lines[0]) if lines else hashlib.sha256().digest()
    return parent(root(lines[:split(len(lines))]), root(lines[split(len(lines)):]))


def root_from_path(node, index, size, path):
    if size == 1:
        assert not path
        return node
    half, (*lower, sibling) = split(size), path
    if index < half:
        return parent(root_from_path(node, index, half, lower), sibling)
    return parent(sibling, root_from_path(node, index - half, size - half, lower))


def signed_lines(note, key):
    """The lines of a note, which this key must have signed."""
    name, key_id, public = key.split("+", 2)
    public = base64.b64decode(public)
    assert hashlib.sha256(f"{name}\n".encode() + public).hexdigest()[:8] == key_id
    text, _, signatures = note.rpartition("\n\n")
    found = [base64.b64decode(line.split()[2]) for line in signatures.splitlines()]
    ours = [signature[4:] for signature in found if signature[:4].hex() == key_id]
    assert ours, "not signed by this key"
    Ed25519PublicKey.from_public_bytes(public[1:]).verify(ours[0], f"{text}\n".encode())
    return text.split("\n")


def checkpoint(note, key):
    """Gives the size and the root."""
    origin, size, signed_root = signed_lines(note, key)
    assert origin == key.partition("+")[0]
    return int(size), base64.b64decode(signed_root)


def latest_key(key, rotations):
    for statement in rotations:
        context, old, new, _ = signed_lines(statement, key)
        assert (context, old) == ("vitakyc key rotation v1", key)
        signed_lines(statement, new)
        key = new
    return key


def receipt(document, key):
    """Gives the entry of a receipt that was signed by the last key of its chain."""
    head, _, note = document["proof"].partition("\n\n")
    form, index, *path = head.split("\n")
    entry = json.loads(document["entry"])
    assert (form, index) == ("c2sp.org/tlog-proof@v1", f"index {entry['index']}")
    size, signed_root = checkpoint(note, latest_key(key, document["rotations"]))
    path = [base64.b64decode(node) for node in path]
    assert root_from_path(leaf(document["entry"]), entry["index"], size, path) == signed_root
    return entry
