"""An appliance on the database, keys and WORM copy that an earlier release left."""
import json
import tarfile

from .operations import postgres_tool
from .system import ROOT

RECORDINGS = ROOT / "Tests/EndToEnd/releases"


def install(site, version):
    """Fills an appliance that has never started. Gives what that release answered about its data."""
    with tarfile.open(RECORDINGS / f"{version}.tar.xz") as archive:
        archive.extractall(site.folder)
    postgres_tool("psql", site.owner_url, "-X", "-v", "ON_ERROR_STOP=1", "--file", site.folder / "dump.sql")
    facts = json.loads((site.folder / "facts.json").read_text())
    site.audit_key = facts["audit_key"]
    return facts


def customers_of(site, facts):
    return {
        name: site.customer(each["product"], session=each["id"], sub=each["sub"])
        for name, each in facts["sessions"].items()}
