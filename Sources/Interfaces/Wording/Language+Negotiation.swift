extension Language {
  /// The language that an `Accept-Language` header prefers among ours, or English. A browser lists several, each
  /// with a weight, as in `de-DE,fr;q=0.8,en;q=0.5`.
  package init(acceptLanguage header: String?) {
    self = .english
    var bestWeight = 0.0
    for range in (header ?? "").utf8.prefix(256).split(separator: UInt8(ascii: ",")) {
      let parts = String(decoding: range, as: UTF8.self).lowercased().filter { !$0.isWhitespace }.split(
        separator: ";")
      guard let language = parts.first.flatMap({ $0 == "*" ? .english : Language(tag: String($0)) }) else {
        continue
      }
      let weight = parts.first { $0.hasPrefix("q=") }.map { Double($0.dropFirst(2)) ?? 0 } ?? 1
      guard weight > bestWeight else { continue }
      self = language
      bestWeight = weight
    }
  }
}
