"""nginx and HAProxy in front of an appliance, with nothing but mTLS added to their defaults."""
import contextlib

from . import pki
from .system import free_port, is_listening, spawn, stop, temporary_folder, tool, wait_for

NGINX = """
daemon off;
pid {folder}/nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}/body;
  proxy_temp_path {folder}/proxy;
  fastcgi_temp_path {folder}/fastcgi;
  uwsgi_temp_path {folder}/uwsgi;
  scgi_temp_path {folder}/scgi;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate {server};
    ssl_certificate_key {server};
    location / {{
      proxy_pass https://127.0.0.1:{upstream};
      proxy_ssl_certificate {gateway};
      proxy_ssl_certificate_key {gateway};
      {extra}
    }}
  }}
}}
"""

HAPROXY = """
global
  maxconn 100
defaults
  mode http
  timeout connect 5s
  timeout client 30s
  timeout server 30s
listen kyc
  bind 127.0.0.1:{port} ssl crt {server}
  {extra}
  server appliance 127.0.0.1:{upstream} ssl crt {gateway} ca-file {ca} check
"""

PROXIES = {"nginx": (NGINX, ["-e", "stderr", "-c"]), "haproxy": (HAPROXY, ["-db", "-f"])}


@contextlib.contextmanager
def proxy(name, site, extra=""):
    """Gives a client of the proxy, which has no certificate of its own."""
    with temporary_folder() as folder:
        port, config, log = free_port(), folder / "proxy.conf", folder / "proxy.log"
        server = pki.issue(folder, site.ca, "localhost", dns=["localhost"])
        for stem, identity in (("server", server), ("gateway", site.callers["gateway"])):
            (folder / f"{stem}.pem").write_bytes(identity.cert.read_bytes() + identity.key.read_bytes())
        template, options = PROXIES[name]
        config.write_text(template.format(
            folder=folder, port=port, upstream=site.port, ca=site.ca.cert, extra=extra,
            server=folder / "server.pem", gateway=folder / "gateway.pem"))
        process = spawn([tool(name), *options, config], log)
        try:
            wait_for(lambda: process.poll() is not None or is_listening(port), name)
            assert process.poll() is None, log.read_text()
            yield site.client(None, port)
        finally:
            stop(process)
