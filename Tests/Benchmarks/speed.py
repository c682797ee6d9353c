"""Requests, beside their peers."""
import rivals
from rig import MIB, SESSIONS
from support import ok
from support.gateways import Gateway
from table import compare, field, figure, show


def reads(rig):
    with rig.appliance() as site:
        tokens = rig.tokens(SESSIONS)
        rig.begin(site.start(), tokens)
        reply = site.caller("core").get(f"/kyc/v1/sessions/{tokens.read_text().split()[0]}")
        ok(reply)
        with rivals.haproxy(rig, reply.content) as port:
            runs = rig.interleaved(
                ours=lambda: rig.load("read", [site.port], tokens, seconds=rig.seconds)["rate"],
                theirs=lambda: rig.load("read", [port], tokens, seconds=rig.seconds)["rate"],
            )
    compare("Read a session, 64 connections", runs["ours"], "HAProxy", runs["theirs"], "/s", at_least=1)


def against_sql(rig, clients, scripts):
    with rig.appliance() as site, rivals.bare_database(rig) as url:
        tokens = rig.tokens(SESSIONS)
        rig.begin(site.start(), tokens)
        return rig.interleaved(
            ours=lambda: rig.write("step", [site], tokens, connections=clients, seconds=rig.seconds),
            **{name: lambda name=name: rivals.pgbench(url, name, clients, rig.seconds) for name in scripts},
        )


def writes(rig):
    peers = {
        "unprotected": ("Unprotected SQL", 1),
        "unprotected-one-statement": ("Unprotected SQL in one statement", 1),
        "chained": ("A hash chain", 5),
        "chained-one-statement": ("A hash chain in one statement", 5),
    }
    rates = {name: field(results, "rate") for name, results in against_sql(rig, 64, peers).items()}
    for script, (peer, target) in peers.items():
        compare("Record a step, 64 connections", rates["ours"], peer, rates[script], "/s", at_least=target)


def latency(rig):
    peers = {"chained": "A hash chain", "chained-one-statement": "A hash chain in one statement"}
    times = {name: field(results, "p50") for name, results in against_sql(rig, 1, peers).items()}
    for script, peer in peers.items():
        compare("Record a step, one client", times["ours"], peer, times[script], " ms", at_most=2)


def uploads(rig):
    picture, count = rig.picture(5 * MIB), 20 * rig.seconds
    with rig.appliance() as site, rivals.bare_database(rig) as url:
        tokens = rig.tokens(count)
        rig.begin(site.start(), tokens)

        def megabytes_a_second(files_a_second):
            # Each run pays for its own WAL and pages, and leaves none to be written under the next.
            rig.sql("CHECKPOINT")
            return files_a_second * 5 * MIB / 1e6

        runs = rig.interleaved(
            ours=lambda: megabytes_a_second(
                rig.write("upload", [site], tokens, picture=picture, connections=4, count=count)["rate"]
            ),
            theirs=lambda: megabytes_a_second(rivals.insert_files(url, picture.read_bytes(), 4, count)),
        )
    compare("Upload 5 MiB files, 4 at once", runs["ours"], "libpq", runs["theirs"], " MB/s", at_least=0.8)


def onboardings(rig):
    picture, count = rig.picture(2 * MIB), 16 * rig.seconds
    with rig.appliance() as site, Gateway("nginx", [site.start(), site]) as nginx:
        runs = rig.interleaved(
            ours=lambda: rig.write(
                "onboard",
                [site],
                rig.tokens(count),
                ports=[nginx.port],
                picture=picture,
                connections=8,
                count=count,
            )
        )
    rate, p50, p99 = (field(runs["ours"], name) for name in ("rate", "p50", "p99"))
    show(
        "Whole onboardings through nginx, 8 at once",
        f"{figure(rate, '/s')}; p50 {figure(p50, ' ms')}; p99 {figure(p99, ' ms')}",
    )
