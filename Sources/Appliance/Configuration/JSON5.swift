import Basics
import Files
import FoundationEssentials
import JSON

extension Path {
  /// Reads JSON with comments, bare keys and trailing commas.
  func readJSON5() throws -> JSON {
    let text = try readText()
    guard let json = decode(text) else {
      throw Failure(
        "\(self) is not valid JSON5; look for a missing comma, colon, quote or bracket near line "
          + "\(faultyLine(in: text))")
    }
    return json
  }

  /// Runs what depends on one key of this file, and blames that key if it fails.
  func blaming<Value>(_ key: String, _ read: () throws -> Value) throws -> Value {
    do { return try read() } catch { throw Failure("\(self): \(key): \(error)") }
  }
}

extension Failure {
  init(_ problems: [Form.Problem], in file: Path) {
    let lines = problems.map { "\(file): \($0.field.isEmpty ? "the file" : $0.field) \($0.reason)" }
    self.init(lines.joined(separator: "\n"))
  }
}

private func decode(_ text: String) -> JSON? {
  let decoder = JSONDecoder()
  decoder.allowsJSON5 = true
  return try? decoder.decode(Decoded.self, from: Data(text.utf8)).json
}

/// On Linux, Foundation does not say where it stopped. The fault follows the last line up to which the text is
/// valid once its brackets are closed.
private func faultyLine(in text: String) -> Int {
  let lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
  let closings = sequence(first: [""]) { $0.flatMap { ["}" + $0, "]" + $0] } }.prefix(5).flatMap { $0 }
  let sound = lines.indices.last { count in
    let start = lines.prefix(count).joined(separator: "\n")
    return closings.contains { decode("\(start)\n\($0)") != nil }
  }
  return (sound ?? 0) + 1
}

private struct Decoded: Decodable {
  let json: JSON

  init(from decoder: any Decoder) throws {
    let value = try decoder.singleValueContainer()
    json =
      if value.decodeNil() {
        .null
      } else if let bool = try? value.decode(Bool.self) {
        .bool(bool)
      } else if let number = try? value.decode(Double.self) {
        JSON(number: number)
      } else if let members = try? value.decode([String: Decoded].self) {
        .object(members.sorted { $0.key < $1.key }.map { JSON.Member($0, $1.json) })
      } else if let items = try? value.decode([Decoded].self) {
        .array(items.map(\.json))
      } else {
        .string(try value.decode(String.self))
      }
  }
}
