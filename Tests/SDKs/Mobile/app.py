"""A bank's app that shows the journey. Chromium stands for its web view; all behind that is the SDK."""
import concurrent.futures
import contextlib
import json
import queue
import socket
import threading

from harness.checks import holds

CHANNEL = "<script>sent = []; vitakyc = {post: (text) => sent.push(text)}</script>"


class App(contextlib.ExitStack):
    def __init__(self, sdk, phone, pin, storage):
        super().__init__()
        self.sdk, self.phone, self.pin, self.storage = sdk, phone, pin, storage
        self.asked_of_phone = []
        self.server = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.server.settimeout(60)
        self.waiter = self.enter_context(concurrent.futures.ThreadPoolExecutor())
        sdk.launch(phone.link, storage)
        self.callback(sdk.kill)

    def configure(self, **changes):
        site = self.phone.customer.site
        settings = {
            "api_base": f"{self.phone.origin}/kyc",
            "tenant_id": site.tenant,
            "tokens": [self.phone.token],
            "pins": [self.pin],
            "ca_file": str(site.ca.cert),
            "storage_dir": str(self.storage),
            "locale": "fr",
            "speed": 1,
            "web_view": self.server.getsockname()[1],
        }
        assert self.sdk.ask({"do": "configure", **settings, **changes}) == {"ok": {}}
        return self

    def present(self, **opening):
        self.outcome = self.waiter.submit(self.sdk.ask, {"do": "present", **opening}, timeout=900)
        self.view, self.orders = self.enter_context(self.server.accept()[0]), queue.Queue()
        threading.Thread(target=listen, args=(self.view, self.orders), daemon=True).start()
        return self

    def load(self):
        first = self.orders.get(timeout=60)
        self.page = first["page"]
        page = self.page.replace("<script>", CHANNEL + "<script>", 1)
        # Chromium cannot be given a page with an address, as a web view can. The link serves it, uncounted.
        self.phone.link.pages[first["address"].removeprefix(self.phone.origin)] = ("text/html", page.encode())
        self.phone.driver.get(first["address"])
        self.phone.meanwhile = self.relay
        return self.phone

    def relay(self):
        for text in self.phone.run("return sent.splice(0)"):
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                self.view.sendall(f"{text}\n".encode())
        with contextlib.suppress(queue.Empty):
            while order := self.orders.get(timeout=0.05):
                if "script" in order:
                    self.phone.run(order["script"])
                else:
                    self.asked_of_phone.append(order)

    def leave_by_back(self):
        self.relay()
        self.view.shutdown(socket.SHUT_WR)
        return self

    def restart(self):
        self.sdk.kill()
        self.sdk.launch(self.phone.link, self.storage)
        return self

    def ends_with(self, **wanted):
        self.phone.until(self.outcome.done, "result")
        assert holds(self.outcome.result(), {"ok": wanted}), self.outcome.result()

    def told(self, kind):
        return [each[kind] for each in self.sdk.notices() if kind in each]


def listen(view, orders):
    with contextlib.suppress(OSError), view.makefile(encoding="utf-8") as lines:
        for line in lines:
            orders.put(json.loads(line))
