"""What one customer takes on disk. docs/figures.md gives the command and the figures."""
import os

from support import Appliance, Demo, ok, samples, temporary_folder, wait_for
from support.cases import case_of, settle
from support.customer import event

CUSTOMERS = 500
EVENTS_EACH = 30
PICTURES = 20
PICTURE_BYTES = 2 << 20

GROUPS = {
    "log": "relname LIKE 'audit%'", "events": "relname = 'events'", "evidence": "relname LIKE 'evidence%'",
    "sessions": "relname !~ '^(audit|events|evidence)'",
}


def sizes(site):
    """In bytes, with indexes and with the room that updates leave behind."""
    wait_for(lambda: site.caller("core").get("/kyc/v1/audit/checkpoint").ok, "the sealed copy")
    found = {
        name: int(site.sql(
            "SELECT sum(pg_total_relation_size(oid)) FROM pg_class"
            f" WHERE relnamespace = 'vitakyc'::regnamespace AND relkind = 'r' AND {condition}")[0][0])
        for name, condition in GROUPS.items()}
    return {**found, "sealed": sum(file.stat().st_size for file in (site.folder / "sealed").iterdir())}


def main():
    with temporary_folder() as folder, Demo(folder / "demo") as demo, Appliance(demo) as site:
        empty = sizes(site.start())
        for number in range(CUSTOMERS):
            customer = site.customer().onboard()
            ok(customer.post_events(*(event() for _ in range(EVENTS_EACH))), 202)
            wait_for(lambda customer=customer: case_of(customer)["status"] == "in_review", "the checks")
            settle(customer, by=f"agent-{number}")
        filled, entries = sizes(site), len(site.lines())
        print(f"entries a customer: {entries / CUSTOMERS:.0f}")
        for name in ("sessions", "log", "events", "sealed"):
            print(f"{name}: {(filled[name] - empty[name]) / CUSTOMERS / 1000:.1f} kB a customer")

        customer = site.customer().begin()
        for _ in range(PICTURES):
            customer.upload((samples.png() + os.urandom(PICTURE_BYTES))[:PICTURE_BYTES])
        stored = sizes(site)["evidence"] - filled["evidence"]
        print(f"evidence: {stored / (PICTURES * PICTURE_BYTES):.3f} bytes stored for each byte uploaded")


if __name__ == "__main__":
    main()
