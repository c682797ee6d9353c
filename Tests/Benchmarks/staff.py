"""What the console asks of a million cases. docs/figures.md gives the figures."""
import time

import dashboard
import many_cases
from support.cases import CASES
from table import figure, show, verdict

WAITING = "status=in_review&awaiting_confirmation"
LISTS = {
    "to decide": f"{WAITING}=false",
    "to decide, newest first": f"{WAITING}=false&order=newest",
    "to confirm": f"{WAITING}=true",
    "sent back": "status=needs_resubmission",
    "all, newest first": "order=newest",
    "a rare mix of risk and product": "risk=HIGH&product_code=COMPTE_BASIQUE",
    "a rare mix of status and risk": "status=approved&risk=HIGH",
    "a risk that no open case has": f"{WAITING}=false&risk=PROHIBITED",
    "a product that no case has": "product_code=NONE&order=newest",
}
SEARCHES = {
    "a document number": "00500000",
    "a phone": "+21690500000",
    "a date of birth": "04/07/1991",
    "the commonest given name": "Mohamed",
    "the commonest whole name": "Mohamed Trabelsi",
    "a common name and a date of birth": "Mohamed 04/07/1991",
    "two common names that nobody has together": "Mohamed Fatma",
    "three such names": "Mohamed Trabelsi Fatma",
}


def measure(site, rounds):
    """The target is held against the slowest request, the first included."""
    agent = site.staff("agent")
    requests = [(f"Queue: {title}", "GET", f"?{query}", None) for title, query in LISTS.items()]
    requests += [(f"Search: {title}", "POST", "/search", {"q": text}) for title, text in SEARCHES.items()]
    for title, method, path, body in requests:
        times = []
        for _ in range(rounds):
            # Under the limit on one person's requests.
            time.sleep(0.05)
            start = time.monotonic()
            reply = agent.pool.request(method, agent.origin + CASES + path, json=body, headers=agent.headers)
            times.append((time.monotonic() - start) * 1000)
            assert reply.ok, reply.text
        found = len(reply.json()["items"])
        assert (found == 0) == any(word in title for word in (" no ", "nobody", "such")), (title, found)
        show(
            f"{title} ({found} shown)",
            figure(times, " ms"),
            "",
            "",
            verdict("under 300 ms", max(times) < 300),
        )
    assert not site.entries("security.alert"), "the appliance took some of the copies for forgeries"


def console(rig):
    with rig.appliance() as site:
        with rig.without("fsync", "full_page_writes", "autovacuum"):
            many_cases.fill(site.start())
        with rig.without("fsync", "full_page_writes"):
            dashboard.add_events(site)
        rig.sql("CHECKPOINT")
        measure(site, rig.rounds)
        dashboard.measure(site, rig.rounds)
