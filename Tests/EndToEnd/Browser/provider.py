"""An OpenID Connect provider on an origin of its own, which holds the console to PKCE."""
import hashlib
import http.server
import json
import secrets
import ssl
import threading
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from support.tokens import base64url

CLIENT = "kyc-console"
PAGE = """<!doctype html><link rel="icon" href="data:,"><a id="allow" href="{}">Amel</a>"""


class Provider(http.server.ThreadingHTTPServer):
    """It signs with the key that `site` trusts."""

    def __init__(self, identity, site):
        super().__init__(("127.0.0.1", 0), Handler)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(identity.cert, identity.key)
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.site, self.origin = site, f"https://localhost:{self.server_address[1]}"
        self.requests, self.codes, self.refresh_tokens, self.access_tokens = [], {}, set(), []
        # What to get wrong, in the answer to the browser and in the ID token.
        self.answer_changes, self.claim_changes = {}, {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def settings(self):
        paths = {"authorization": "authorize", "token": "token", "end_session": "logout"}
        return {
            "client_id": CLIENT,
            **{f"{key}_endpoint": f"{self.origin}/{path}" for key, path in paths.items()},
        }

    def seen(self, path):
        return [form for asked, form in self.requests if asked == path]

    def redeem(self, form):
        """A code or a refresh token serves once."""
        asked = self.codes.pop(form.get("code"), {})
        if form["grant_type"] == "refresh_token":
            is_genuine = form["refresh_token"] in self.refresh_tokens
            self.refresh_tokens.discard(form["refresh_token"])
        else:
            challenge = base64url(hashlib.sha256(form["code_verifier"].encode()).digest())
            proof = {
                "code_challenge": challenge,
                "code_challenge_method": "S256",
                "redirect_uri": form["redirect_uri"],
            }
            is_genuine = proof.items() <= asked.items()
        if not is_genuine or form["client_id"] != CLIENT:
            return 400, {"error": "invalid_grant"}
        self.access_tokens.append(
            self.site.staff_token("agent", name="Amel Exemple", jti=secrets.token_hex(8))
        )
        self.refresh_tokens.add(refresh := secrets.token_hex(16))
        claims = {"iss": self.site.issuer, "aud": CLIENT, "nonce": asked.get("nonce")}
        now = int(time.time())
        identity = self.site.signer.sign({**claims, "iat": now, "auth_time": now, **self.claim_changes})
        return 200, {"access_token": self.access_tokens[-1], "refresh_token": refresh, "id_token": identity}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.server.requests.append((address.path, form := dict(parse_qsl(address.query))))
        if address.path == "/logout":
            return self.answer(303, "", {"Location": form["post_logout_redirect_uri"]})
        self.server.codes[code := secrets.token_hex(16)] = form
        answer = {"code": code, "state": form["state"], **self.server.answer_changes}
        back = f"{form['redirect_uri']}?{urlencode(answer)}"
        self.answer(200, PAGE.format(back), {"Content-Type": "text/html"})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.requests.append((self.path, form))
        status, body = self.server.redeem(form)
        self.answer(status, json.dumps(body), {"Access-Control-Allow-Origin": self.headers["Origin"]})

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
