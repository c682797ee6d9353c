"""A bare TLS connection, for what an HTTP library would not send."""
import collections
import http.client
import json
import socket
import ssl
from dataclasses import dataclass

from . import openapi


@dataclass
class Reply:
    status_code: int
    headers: http.client.HTTPMessage
    content: bytes

    def json(self):
        return json.loads(self.content)


class Wire:
    def __init__(self, port, ca, identity=None, *, headers=None, newest=ssl.TLSVersion.TLSv1_3):
        context = ssl.create_default_context(cafile=ca)
        context.maximum_version = newest
        if identity:
            context.load_cert_chain(identity.cert, identity.key)
        plain = socket.create_connection(("127.0.0.1", port), timeout=15)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = context.wrap_socket(plain, server_hostname="localhost")
        self.input = self.socket.makefile("rb")
        self.headers = {"Host": "localhost", **(headers or {})}
        self.unanswered = collections.deque()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.input.close()
        self.socket.close()

    def head(self, method, path, headers=None, version="HTTP/1.1"):
        """The bytes of a request's head, to be sent whole or in pieces."""
        self.unanswered.append((method, path))
        fields = {**self.headers, **(headers or {})}
        lines = [f"{name}: {value}\r\n" for name, value in fields.items() if value is not None]
        return f"{method} {path} {version}\r\n{''.join(lines)}\r\n".encode("latin-1")

    def send(self, data):
        self.socket.sendall(data)

    def request(self, method, path, headers=None, body=b"", version="HTTP/1.1"):
        length = {"Content-Length": len(body)} if body else {}
        self.send(self.head(method, path, {**length, **(headers or {})}, version) + body)
        return self.reply()

    def reply(self):
        line = self.input.readline()
        if not line:
            raise ConnectionResetError("closed with no reply")
        status, headers = int(line.split()[1]), http.client.parse_headers(self.input)
        if status == 100:
            return Reply(status, headers, b"")
        method, path = self.unanswered.popleft() if self.unanswered else ("", "")
        body = b"" if method == "HEAD" else self.input.read(int(headers.get("Content-Length", 0)))
        openapi.check_reply(method, path, status, headers, body, has_body=method != "HEAD")
        return Reply(status, headers, body)

    def is_closed(self):
        """Waits for the other end to close, which it must do without sending more."""
        try:
            return self.input.read(1) == b""
        except TimeoutError:
            return False
        except OSError:
            return True


def chunked(*pieces):
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in (*pieces, b""))
