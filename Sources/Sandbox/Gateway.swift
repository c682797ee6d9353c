import Basics
import Files
import Processes

/// nginx, as the bank's public reverse proxy.
struct Gateway {
  private let layout: Layout
  private let program: Path

  private var file: Path { layout.nginx / "nginx.conf" }

  init(_ layout: Layout) throws {
    guard let program = Command.find("nginx", alsoIn: ["/usr/sbin", "/usr/local/sbin"]) else {
      throw Failure("the demo needs nginx; install it with: apt-get install nginx")
    }
    (self.layout, self.program) = (layout, program)
  }

  /// Gives the port on which it listens.
  func start(before appliancePort: Int, among services: Services) async throws -> Int {
    try file.createIfMissing { Self.configuration }
    try PortSetting(file: file, pattern: /server\s+127\.0\.0\.1:(\d+)/).write(appliancePort)
    // Root's workers would become `nobody`, who may not be able to reach the folder.
    let directives = "daemon off;" + (Account.isRoot ? " user root;" : "")
    let arguments = ["-p", "\(layout.nginx)/", "-c", file.name, "-e", "stderr", "-g", directives]
    let service = Service(
      name: "nginx", log: layout.logs / "nginx-error.log",
      port: PortSetting(file: file, pattern: /listen\s+[\d.]+:(\d+)/),
      // On TERM the master takes its workers with it.
      command: { _ in try Command(program, arguments).isolated.tethered(by: "TERM") },
      // It writes this file once its port is bound.
      isReady: { child, _ in (try? (layout.nginx / "nginx.pid").readText().trimmed) == "\(child.id)" })
    return try await services.start(service)
  }

  private static let configuration = """
    # The sandbox's public gateway. Paths are from this folder. The demo keeps your edits and changes only the
    # ports; delete the file to get a new one.
    worker_processes 2;
    pid nginx.pid;
    # Milder levels quote the request line, and the link to /kyc/start carries a token.
    error_log stderr crit;

    events {
      worker_connections 4096;
    }

    http {
      client_body_temp_path body;
      proxy_temp_path proxy;
      fastcgi_temp_path fastcgi;
      scgi_temp_path scgi;
      uwsgi_temp_path uwsgi;

      # $uri has no query string.
      log_format paths '$time_iso8601 $request_method $uri $status $body_bytes_sent $request_time';
      access_log ../logs/nginx-access.log paths;
      server_tokens off;

      upstream vitakyc {
        server 127.0.0.1:9443;
        # A handshake costs as much as a hundred requests.
        keepalive 64;
        keepalive_requests 100000;
      }

      server {
        listen 127.0.0.1:8443 ssl;
        server_name localhost \(Bank.webHost);
        ssl_certificate ../pki/nginx.pem;
        ssl_certificate_key ../pki/nginx.key;
        ssl_protocols TLSv1.2 TLSv1.3;

        # The appliance sets the limits, and answers with a problem that an SDK can read.
        client_max_body_size 0;
        large_client_header_buffers 4 64k;

        # What arrived of a cut upload must reach the appliance, and no document may rest on this disk.
        proxy_request_buffering off;
        proxy_max_temp_file_size 0;

        proxy_http_version 1.1;
        proxy_set_header Connection "";
        proxy_set_header Host $host;
        proxy_set_header X-Forwarded-Proto $scheme;
        proxy_set_header X-Forwarded-For $remote_addr;

        proxy_ssl_protocols TLSv1.3;
        proxy_ssl_certificate ../pki/gateway.pem;
        proxy_ssl_certificate_key ../pki/gateway.key;
        proxy_ssl_trusted_certificate ../pki/ca.pem;
        proxy_ssl_verify on;
        proxy_ssl_name localhost;

        location /kyc/ { proxy_pass https://vitakyc; }
        location = /healthz { proxy_pass https://vitakyc; }
        location = /readyz { proxy_pass https://vitakyc; }
        location / { return 404; }
      }
    }

    """
}
