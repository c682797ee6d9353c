"""An appliance on the database, keys and WORM copy that an earlier release left."""
import json
import tarfile

from .operations import postgres_tool
from .system import ROOT

RECORDINGS = ROOT / "Tests/Support/releases"


def unpack(version, folder):
    """Gives what that release answered about its data."""
    with tarfile.open(RECORDINGS / f"{version}.tar.xz") as archive:
        archive.extractall(folder)
    return json.loads((folder / "facts.json").read_text())


def load_database(url, folder, *first):
    postgres_tool("psql", url, "-X", "-v", "ON_ERROR_STOP=1", *first, "--file", folder / "dump.sql")


def install(site, version):
    """Fills an appliance that has never started."""
    facts = unpack(version, site.folder)
    load_database(site.owner_url, site.folder)
    site.audit_key = facts["audit_key"]
    return facts


def customers_of(site, facts):
    return {
        name: site.customer(each["product"], session=each["id"], sub=each["sub"])
        for name, each in facts["sessions"].items()}
