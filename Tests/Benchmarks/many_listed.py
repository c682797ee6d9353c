"""A million listed people on two appliances. docs/figures.md gives the command and the figures."""

import time
from concurrent.futures import ThreadPoolExecutor

import lists
from support import Appliance, Demo, ok, temporary_folder, wait_for
from support.cases import decide
from support.lists import as_csv
from support.system import memory_of

PEOPLE_EACH = 250_000


def load(site: Appliance, name: str, people: list[list], status: int | None = 0) -> str:
    """Gives the refusal, if there is one. It follows the lines of progress."""
    (site.folder / "list").write_bytes(as_csv(people, lists.HEADINGS))
    done = site.command("lists", "import", site.folder / "list", "--name", name, status=status, timeout=300)
    return done.stderr.splitlines()[-1] if done.returncode else ""


def decision_time(site: Appliance) -> float:
    """Any appliance may make a case's checks, but a decision needs the lists of the one that is asked."""
    customer = site.customer("COMPTE_BASIQUE").begin()
    customer.complete("identity", "document")
    start = time.monotonic()
    ok(customer.post("submit"))
    wait_for(lambda: customer.entries("checks.completed"), "the checks", 300)
    ok(decide(customer, "reject"))
    return time.monotonic() - start


def memory(site: Appliance) -> str:
    time.sleep(2)
    return f"{memory_of(site.pid) >> 20} MiB, {memory_of(site.pid, 'VmHWM') >> 20} at the peak"


def change(title: str, sites: list[Appliance], name: str, people: list[list]) -> None:
    start = time.monotonic()
    waits = []
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(load, sites[0], name, people)
        while not importing.done():
            waits += map(decision_time, sites)
        importing.result()
    took = time.monotonic() - start
    waits += map(decision_time, sites)
    print(f"{title}: {took:.1f} s; the longest of {len(waits)} waits {max(waits):.2f} s; {memory(sites[1])}")


def main() -> None:
    with temporary_folder() as folder, Demo(folder / "demo") as demo, Appliance(demo) as site:
        site.start()
        for number in range(4):
            load(site, f"large-{number}", lists.rows(PEOPLE_EACH, seed=number))
        print(f"a million people: {memory(site)}")
        site.stop().start()
        print(f"restarted: the first case waits {decision_time(site):.1f} s; {memory(site)}")
        with Appliance(demo, beside=site) as second:
            decision_time(second.start())
            change("one person in a new list", [site, second], "own", lists.rows(1, seed=9))
            change("a large list replaced", [site, second], "large-0", lists.rows(PEOPLE_EACH - 1, seed=0))
        content = as_csv(lists.rows(PEOPLE_EACH - 1, seed=1), lists.HEADINGS)
        ok(site.staff("compliance").put("/kyc/v1/lists/large-1", data=content))
        print(f"a large list replaced through the API: {memory(site)}")
        for number in range(4, 12):
            if refusal := load(site, f"large-{number}", lists.rows(PEOPLE_EACH, seed=number), status=None):
                return print(f"beside {number * PEOPLE_EACH} people, in {memory(site)}: {refusal}")


if __name__ == "__main__":
    main()
