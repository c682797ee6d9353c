import Basics

extension JSON {
  /// Compact UTF-8 on one line.
  package var bytes: Bytes {
    var output = Bytes()
    output.reserveCapacity(960)
    write(to: &output, level: nil)
    return output
  }

  /// Indented text for people, ending in a newline.
  package var pretty: String {
    var output = Bytes()
    write(to: &output, level: 0)
    return output.text + "\n"
  }

  private func write(to output: inout Bytes, level: Int?) {
    switch self {
    case .null: output += "null".utf8
    case .bool(let value): output += (value ? "true" : "false").utf8
    case .integer(let value): output += String(value).utf8
    case .real(let value): output += String(value).utf8
    case .string(let value): Self.write(value, to: &output)
    case .array(let items):
      Self.write(items, between: ("[", "]"), to: &output, level: level) { $0.write(to: &$1, level: $2) }
    case .object(let members):
      Self.write(members, between: ("{", "}"), to: &output, level: level) { member, output, level in
        Self.write(member.name, to: &output)
        output.append(.init(ascii: ":"))
        if level != nil { output.append(.init(ascii: " ")) }
        member.value.write(to: &output, level: level)
      }
    }
  }

  private static func write<Item>(
    _ items: [Item], between brackets: (Unicode.Scalar, Unicode.Scalar), to output: inout Bytes, level: Int?,
    each write: (Item, inout Bytes, Int?) -> Void
  ) {
    func breakLine(_ level: Int?) {
      if let level { output += [.newline] + repeatElement(.init(ascii: " "), count: level * 2) }
    }
    let inner = level.map { $0 + 1 }
    output.append(.init(ascii: brackets.0))
    for (position, item) in items.enumerated() {
      if position > 0 { output.append(.init(ascii: ",")) }
      breakLine(inner)
      write(item, &output, inner)
    }
    if !items.isEmpty { breakLine(level) }
    output.append(.init(ascii: brackets.1))
  }

  private static func write(_ text: String, to output: inout Bytes) {
    let (quote, backslash) = (UInt8(ascii: "\""), UInt8(ascii: "\\"))
    var text = text
    output.append(quote)
    text.withUTF8 { bytes in
      var start = 0
      for (position, byte) in bytes.enumerated() where byte < 0x20 || byte == quote || byte == backslash {
        output += bytes[start..<position]
        output +=
          byte == .newline ? "\\n".bytes : byte < 0x20 ? "\\u00\([byte].hex)".bytes : [backslash, byte]
        start = position + 1
      }
      output += bytes[start...]
    }
    output.append(quote)
  }
}
