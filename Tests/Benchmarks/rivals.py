"""The peers: HAProxy, pgbench and libpq. Their configurations are in peers/."""
import contextlib
import ctypes
import os
import re
import shutil
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from rig import HERE, output_of
from support import pki, temporary_folder, wait_for
from support.postgres import PROGRAMS
from support.site import sql
from support.system import free_port, is_listening, stop, tool


@contextlib.contextmanager
def haproxy(rig, answer):
    """Gives its port."""
    with temporary_folder() as folder:
        port, server = free_port(), pki.issue(folder, rig.ca, "localhost", dns=["localhost"])
        (folder / "server.pem").write_bytes(server.cert.read_bytes() + server.key.read_bytes())
        (folder / "issuer.pem").write_bytes(
            rig.signer.key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        )
        (folder / "session.json").write_bytes(answer)
        shutil.copy(rig.ca.cert, folder / "ca.pem")
        values = {"PORT": str(port), "CALLER": "gateway", "TENANT": rig.tenant, "ISSUER": rig.issuer}
        process = subprocess.Popen(
            [tool("haproxy"), "-db", "-f", HERE / "peers/haproxy.cfg"], cwd=folder, env=values
        )
        try:
            wait_for(lambda: is_listening(port), "HAProxy")
            yield port
        finally:
            stop(process)


@contextlib.contextmanager
def bare_database(rig):
    """Gives its URL. It is in the appliance's own cluster."""
    rig.sql("CREATE DATABASE bare")
    url = rig.cluster.url(database="bare") + "?sslmode=disable"
    sql(url, (HERE / "peers/schema.sql").read_text())
    yield url
    rig.sql("DROP DATABASE bare WITH (FORCE)")


def pgbench(url, script, clients, seconds):
    with temporary_folder() as folder:
        # A lone client's latencies are logged, to compare medians. Among many, logging would slow it down.
        logging = ["--log"] if clients == 1 else []
        report = output_of(
            PROGRAMS / "pgbench",
            "--no-vacuum",
            "--protocol=prepared",
            f"--client={clients}",
            f"--jobs={min(clients, len(os.sched_getaffinity(0)))}",
            f"--time={seconds}",
            *logging,
            f"--file={HERE / 'peers' / script}.sql",
            url,
            cwd=folder,
        )
        times = [
            int(line.split()[2]) / 1000 for log in folder.iterdir() for line in log.read_text().splitlines()
        ]
    return {"rate": float(re.search(r"tps = ([\d.]+)", report)[1]), "p50": statistics.median(times or [0])}


def insert_files(url, content, connections, count):
    """Gives files a second. It calls libpq itself, since psycopg2 would send the bytes as hex."""
    libpq = ctypes.CDLL("libpq.so.5")
    libpq.PQconnectdb.restype = libpq.PQexecParams.restype = ctypes.c_void_p
    values, lengths, is_binary = (
        (ctypes.c_char_p * 1)(content),
        (ctypes.c_int * 1)(len(content)),
        (ctypes.c_int * 1)(1),
    )

    def insert(connection):
        for _ in range(count // connections):
            result = ctypes.c_void_p(
                libpq.PQexecParams(
                    connection,
                    b"INSERT INTO files (bytes) VALUES ($1)",
                    1,
                    None,
                    values,
                    lengths,
                    is_binary,
                    0,
                )
            )
            assert libpq.PQresultStatus(result) == 1, "the insert failed"
            libpq.PQclear(result)

    opened = [ctypes.c_void_p(libpq.PQconnectdb(url.encode())) for _ in range(connections)]
    start = time.monotonic()
    with ThreadPoolExecutor(connections) as threads:
        list(threads.map(insert, opened))
    took = time.monotonic() - start
    for connection in opened:
        libpq.PQfinish(connection)
    return count // connections * connections / took
