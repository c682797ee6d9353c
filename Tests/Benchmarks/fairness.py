"""One caller at its limits, in each costly way, beside customers who time their requests."""
import base64
import http.client
import itertools
import json
import multiprocessing
import os
import ssl
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from rig import MIB
from support import IDENTITY, faces, ok, samples
from support.customer import TUS, patch_headers, upload_path
from support.workers import Worker
from table import show, verdict

CONNECTIONS = 32
TARGET_MS = 100


class Link:
    """A kept connection that checks nothing, so that it costs little beside the appliance."""

    def __init__(self, site, role="gateway"):
        context = ssl.create_default_context(cafile=site.ca.cert)
        context.load_cert_chain(site.callers[role].cert, site.callers[role].key)
        self.connection = http.client.HTTPSConnection("localhost", site.port, context=context, timeout=60)
        self.connection.connect()

    def send(self, client, method, path, body=None, headers=None):
        self.connection.request(method, path, body, {**client.headers, **(headers or {})})
        reply = self.connection.getresponse()
        reply.read()
        return reply

    def insist(self, *request):
        """Gives None, after a pause, if the appliance asked for one or hung up on the body."""
        try:
            reply = self.send(*request)
            if reply.status != 429:
                return reply
        except OSError:
            self.connection.close()
        time.sleep(0.5)


def utf8(body):
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()


def accents(size):
    """Marks of two classes in the wrong order, which normalising has to sort."""
    return "\u0301" * (size // 4) + "\u0316" * (size // 4)


def slow_pdf():
    """Each of its nine forms draws the one before it ten times."""
    def form(number):
        content = f"/F{number - 1} Do " * 10 if number > 4 else "0 0 600 800 re f"
        return f"<</Subtype/Form/BBox[0 0 600 800]/Length {len(content)}>>stream\n{content}\nendstream"

    names = "".join(f"/F{number} {number} 0 R" for number in range(4, 13))
    resources = f"/Resources<</XObject<<{names}>>>>"
    page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 13 0 R{resources}>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>", page]
    objects += map(form, range(4, 14))
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode()


# Each way prepares a customer, and gives the request to repeat on every connection.


def putting(customer, path, *bodies):
    turns = itertools.cycle([utf8(body) for body in bodies])
    return lambda link: link.insist(customer.http, "PUT", customer.path + path, next(turns))


def accented_forms(customer):
    fields = ("email", "birth_place", "profession", "source_of_funds", "given_name_ar", "family_name_ar")
    form = {**IDENTITY, "address": accents(8000), **dict.fromkeys(fields, accents(4000))}
    return putting(customer, "/steps/identity", form, {**IDENTITY, "document_type": accents(1_000_000)})


def accented_queries(customer):
    path = f"{customer.path}/steps/identity?earlier={quote(accents(9000))}"
    return lambda link: link.insist(customer.http, "GET", path)


def too_many_values(customer):
    return putting(customer, "", {"ignored": [[0]] * 250_000})


def many_values(customer):
    return putting(customer, "", {"ignored": [[0]] * 4990})


def large_steps(customer):
    chips = [base64.b64encode(os.urandom(750_000)).decode() for _ in range(2)]
    return putting(customer, "/steps/nfc", *({"sod": "AAAA", "dg1": "AAAA", "dg2": chip} for chip in chips))


def competing_steps(customer):
    return putting(customer, "/steps/identity", *({**IDENTITY, "address": f"Rue {n}"} for n in range(100)))


def upload_cycle(customer):
    size = 6 * MIB
    content = samples.png(size)[:-1]

    def cycle(link):
        created = link.insist(customer.http, "POST", "/kyc/v1/uploads", None, {**TUS, "Upload-Length": size})
        if created and created.status == 201:
            path = upload_path(created.headers["Location"].rpartition("/")[2])
            filled = link.insist(customer.http, "PATCH", path, content, patch_headers(0))
            link.insist(customer.http, "DELETE", path, None, TUS)
            return filled

    return cycle


def selfies(customer):
    crowd = faces.scene(*[faces.head(faces.HOLDER, "selfie")] * 3, scale=2).resize((8000, 6000))
    picture = faces.jpeg(crowd)
    return putting(customer, "/steps/selfie", *({"image": customer.upload(picture)} for _ in range(8)))


def slow_documents(customer):
    sides = [customer.upload(slow_pdf()) for _ in range(2)]
    for _ in range(2):
        case = customer.site.customer("COMPTE_BASIQUE", sub=customer.sub).begin().complete("identity")
        case.complete("document", front=case.upload(slow_pdf()), back=case.upload(slow_pdf()))
        ok(case.post("submit"))
    return putting(customer, "/steps/document", *({"front": side} for side in sides))


def searches(customer):
    agent = customer.site.staff("agent")
    return lambda link: link.insist(agent, "POST", "/kyc/v1/cases/search", b'{"q": "Trabelsi"}')


def accented_lists(customer):
    officer = customer.site.staff("compliance")
    sheet = f"Nom et prénom;Date de naissance\na{accents(40_000)};1970-01-01\n".encode()
    return lambda link: link.insist(officer, "PUT", "/kyc/v1/lists/interne", sheet)


# What it is called, the way, its proxy, and a status that shows that the appliance did the work.
WAYS = [
    ("forms of combining accents", accented_forms, "gateway", 422),
    ("queries of combining accents", accented_queries, "gateway", 200),
    ("1 MB of JSON values in an ignored field", too_many_values, "gateway", 413),
    ("as many JSON values as are taken", many_values, "gateway", 200),
    ("steps of 1 MB", large_steps, "gateway", 200),
    ("steps that compete for one session", competing_steps, "gateway", 200),
    ("uploads created, filled and deleted", upload_cycle, "gateway", 204),
    ("searches by one member of staff", searches, "staff_gateway", 200),
    ("lists of combining accents", accented_lists, "staff_gateway", 422),
    ("a flood of selfies", selfies, "gateway", 200),
    ("PDFs that are slow to draw", slow_documents, "gateway", 200),
]


def watch(site, customers, seconds, pipe):
    """Reads and writes in turn on each of the appliance's loops, and sends back each request's time in ms."""
    links = [Link(site) for _ in os.sched_getaffinity(0)]
    pipe.send("ready")
    waits = []
    end = time.monotonic() + seconds
    for link, customer in zip(itertools.cycle(links), itertools.cycle(customers)):
        step = utf8({**IDENTITY, "address": f"Rue {time.monotonic()}"})
        for request in (("GET", customer.path), ("PUT", f"{customer.path}/steps/identity", step)):
            start = time.monotonic()
            assert link.send(customer.http, *request).status == 200
            waits.append(1000 * (time.monotonic() - start))
        if time.monotonic() > end:
            return pipe.send(waits)
        time.sleep(0.005)


def beside(site, others, seconds, request=None, role="gateway", meanwhile=lambda: None):
    """Gives the others' waits, the statuses that `request` got, and the result of `meanwhile`."""
    def press(link):
        statuses = set()
        while time.monotonic() < end:
            if reply := request(link):
                statuses.add(reply.status)
        link.connection.close()
        return statuses

    links = [Link(site, role) for _ in range(CONNECTIONS if request else 0)]
    # In a process of its own, so that it never waits for this one's threads.
    results, pipe = multiprocessing.Pipe(duplex=False)
    watcher = multiprocessing.get_context("fork").Process(target=watch, args=(site, others, seconds, pipe))
    watcher.start()
    pipe.close()
    results.recv()
    end = time.monotonic() + seconds
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        pressing = pool.map(press, links)
        result = meanwhile()
        waits = results.recv()
        watcher.join()
        return waits, set().union(*pressing), result


def newcomer(site):
    """Prepares a customer. What it gives takes a blurred selfie, submits, and says how that went."""
    customer = site.customer().begin().complete("identity", "document", "nfc")
    selfie = customer.upload(faces.jpeg(faces.blurred(faces.scene(faces.head(faces.HOLDER, "selfie")), 5)))

    def finish():
        time.sleep(1)
        is_warned = "W_SELFIE_BLUR" in ok(customer.put_step("selfie", {"image": selfie}))["warnings"]
        ok(customer.complete("liveness").post("submit"))
        start = time.monotonic()
        while customer.session()["status"] == "submitted":
            time.sleep(0.1)
        warning = "given" if is_warned else "**lost**"
        return f"selfie's warning {warning}; checked in {time.monotonic() - start:.1f} s"

    return finish


def report(work, waits, target=""):
    show(work, f"worst {max(waits):.0f} ms; median {statistics.median(waits):.1f} ms", "", "", target)


def fairness(rig):
    seconds = 3 * rig.seconds
    with rig.appliance() as site, Worker(site.folder) as worker:
        site.configure({"pictures": {"socket": str(worker.socket)}}).start()
        others = [site.customer().begin() for _ in range(61)]
        report("Others' wait, with nobody beside them", beside(site, others, seconds)[0])
        for name, way, role, status in WAYS:
            meanwhile = newcomer(site) if way in (selfies, slow_documents) else lambda: None
            request = way(site.customer().begin().complete("identity"))
            waits, statuses, outcome = beside(site, others, seconds, request, role, meanwhile)
            assert status in statuses, f"{name} got only {statuses}"
            report(f"Beside {name}", waits, verdict(f"under {TARGET_MS} ms", max(waits) < TARGET_MS))
            if outcome:
                show("A new customer meanwhile", outcome)
