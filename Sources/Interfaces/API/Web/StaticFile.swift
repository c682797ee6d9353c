import Basics
import Crypto
import HTTP

/// A file for browsers, held in memory, with the headers that confine it.
package struct StaticFile: Sendable {
  let mediaType: String
  private let content: Bytes
  private let gzipped: Bytes?
  private let version: String
  private var policy: String

  private static let mediaTypes = [
    "html": "text/html; charset=utf-8", "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "json": "application/json", "webmanifest": "application/manifest+json", "svg": "image/svg+xml",
  ]

  package init(_ content: Bytes, mediaType: String, gzipped: Bytes? = nil) {
    self.content = content
    self.mediaType = mediaType
    self.gzipped = gzipped
    version = String(Digest.sha256(content).hex.prefix(16))
    policy = Self.policy(for: mediaType.hasPrefix("text/html") ? content.text : "")
  }

  package init(_ content: Bytes, named name: String, gzipped: Bytes? = nil) {
    let mediaType = name.split(separator: ".").last.flatMap { Self.mediaTypes[String($0)] }
    self.init(content, mediaType: mediaType ?? "text/plain; charset=utf-8", gzipped: gzipped)
  }

  /// The built files under `folder`, each with its compressed copy.
  static func all(in folder: String, of built: [String: Bytes]) -> [String: StaticFile] {
    var files: [String: StaticFile] = [:]
    for (path, content) in built where path.hasPrefix("\(folder)/") && !path.hasSuffix(".gz") {
      files[String(path.dropFirst(folder.count + 1))] = StaticFile(
        content, named: path, gzipped: built["\(path).gz"])
    }
    return files
  }

  /// A built page or picture, with each `{{name}}` replaced by its value as text.
  init(_ template: Bytes, named name: String, filling values: [String: String]) {
    let escapes: [Character: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;", "\"": "&quot;", "'": "&#39;"]
    let filled = template.text.replacing(/\{\{(\w+)\}\}/) { match in
      (values[String(match.1)] ?? "").unicodeScalars.map { escapes[Character($0)] ?? String($0) }.joined()
    }
    self.init(filled.bytes, named: name)
  }

  /// The same page, allowed to send requests to one other origin.
  func calling(_ origin: String?) -> StaticFile {
    var file = self
    if let origin { file.policy.replace("connect-src 'self'", with: "connect-src 'self' \(origin)") }
    return file
  }

  /// Nothing from another origin, and nothing inline but the page's own script and style, each by its hash.
  private static func policy(for page: String) -> String {
    func sources(_ tag: String) -> String {
      let inline = page.split(separator: "<\(tag)>").dropFirst().compactMap {
        $0.split(separator: "</\(tag)>").first
      }
      return (["'self'"] + inline.map { "'sha256-\(Digest.sha256(Bytes($0.utf8)).base64)'" }).joined(
        separator: " ")
    }
    return """
      default-src 'none'; script-src \(sources("script")); style-src \(sources("style")); img-src 'self' blob:; \
      connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; \
      frame-ancestors 'none'; require-trusted-types-for 'script'
      """
  }

  func response(to head: Head) -> Response {
    // A page's address can hold a token, which must not become the key of a cache.
    let caching =
      mediaType.hasPrefix("text/html")
      ? "no-store" : head.query("v") == version ? "public, max-age=31536000, immutable" : "no-cache"
    var headers: Headers = [
      "Cache-Control": caching, "ETag": "W/\"\(version)\"", "Vary": "Accept-Encoding",
      "Content-Security-Policy": policy, "Referrer-Policy": "no-referrer",
      "Strict-Transport-Security": "max-age=63072000; includeSubDomains; preload",
      "Permissions-Policy": "camera=(self), microphone=(), geolocation=()",
      "Cross-Origin-Opener-Policy": "same-origin",
    ]
    if head.headers["if-none-match"]?.contains("\"\(version)\"") == true {
      return Response(status: 304, headers: headers)
    }
    headers.add("Content-Type", mediaType)
    guard let gzipped, Self.takesGzip(head) else {
      return Response(status: 200, headers: headers, body: .bytes(content))
    }
    headers.add("Content-Encoding", "gzip")
    return Response(status: 200, headers: headers, body: .bytes(gzipped))
  }

  private static func takesGzip(_ head: Head) -> Bool {
    (head.headers["accept-encoding"] ?? "").lowercased().split(separator: ",").contains { offer in
      let parts = offer.split(separator: ";").map(\.trimmed)
      return parts.first == "gzip" && parts.dropFirst().allSatisfy { Double($0.dropFirst(2)) != 0 }
    }
  }
}
