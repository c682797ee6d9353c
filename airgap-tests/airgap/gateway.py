"""The public side of the product's own nginx or HAProxy example, whose addresses the bench's hosts have."""

import contextlib
from pathlib import Path

from .network import Host
from .system import Words, run, spawn, wait_for

# Beside the tests, in the checkout as in the package.
EXAMPLES = Path(__file__).resolve().parents[2] / "pki"


def nginx(site: str, folder: Path) -> Words:
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = folder / "nginx.conf"
    main.write_text(f"daemon off; pid nginx.pid; events {{}}\nhttp {{ {temporary}\n{site}}}\n")
    return ["nginx", "-p", folder, "-e", "stderr", "-c", main]


def haproxy(site: str, folder: Path) -> Words:
    main = folder / "haproxy.cfg"
    main.write_text("global\n  maxconn 2000\n  log stdout format raw daemon\n")
    (folder / "site.cfg").write_text(site)
    return ["haproxy", "-db", "-f", main, "-f", EXAMPLES / "haproxy/vitakyc.cfg", "-f", folder / "site.cfg"]


PROXIES = {"nginx": nginx, "haproxy": haproxy}


def start(
    proxy: str, host: Host, sides: dict[str, dict[str, str]], folder: Path, cleanup: contextlib.ExitStack
) -> None:
    [example] = (EXAMPLES / proxy).glob("site.*")
    site = example.read_text().split("# The staff side")[0]
    site = site.replace("/usr/share/vitakyc/pki", str(EXAMPLES)).replace("/var/log/nginx", str(folder))
    for side, identity in sides.items():
        for file, kind in (("tls.crt", "certificate"), ("tls.key", "key"), ("ca.crt", "ca")):
            site = site.replace(f"/etc/vitakyc-gateway/{side}/{file}", identity[kind])
    process = spawn(host.command(*PROXIES[proxy](site, folder)), folder / f"{proxy}.log")
    cleanup.callback(process.wait)
    cleanup.callback(process.terminate)
    wait_for(lambda: run("ss", "-N", host.namespace, "-Hltn").stdout, f"{proxy} to listen", 10)
