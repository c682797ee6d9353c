import Basics
import Files
import FoundationEssentials
import JSON
import Synchronization

extension Path {
  /// Reads JSON with comments, bare keys and trailing commas. A repeated key is refused.
  func readJSON5() throws -> JSON {
    let text = try readText()
    guard let json = decode(text) else {
      throw Failure(
        "\(self) is not valid JSON5; look for a missing comma, colon, quote or bracket near line "
          + "\(faultyLine(in: text))")
    }
    let repeats = repeatedKeys(in: json, at: [])
    guard repeats.isEmpty else {
      throw Failure(repeats.map { Form.Problem(field: $0, reason: "is given more than once") }, in: self)
    }
    return json
  }

  /// Runs `read`, which depends on one key of this file. A failure is reported under that key.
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

/// The path of each repeated key, as in `limits.upload_bytes`.
private func repeatedKeys(in json: JSON, at path: [String]) -> [String] {
  let members = json.members ?? []
  let repeated = Dictionary(grouping: members, by: \.name).filter { $0.value.count > 1 }.keys.sorted()
  let own = repeated.map { (path + [$0]).joined(separator: ".") }
  let inMembers = members.flatMap { repeatedKeys(in: $0.value, at: path + [$0.name]) }
  let inItems = (json.array ?? []).enumerated().flatMap { repeatedKeys(in: $1, at: path + ["\($0)"]) }
  return own + inMembers + inItems
}

private func decode(_ text: String) -> JSON? {
  let decoder = JSONDecoder()
  decoder.allowsJSON5 = true
  // Foundation keeps only the first of two equal keys. Numbering the keys makes it keep them all.
  let count = Atomic(0)
  decoder.keyDecodingStrategy = .custom { path in
    NumberedKey(
      stringValue: "\(count.add(1, ordering: .relaxed).newValue) \(path[path.count - 1].stringValue)")
  }
  return try? decoder.decode(Decoded.self, from: Data(text.utf8)).json
}

/// On Linux, Foundation does not say where a syntax error is. It follows the last line up to which the text
/// parses once its brackets are closed.
private func faultyLine(in text: String) -> Int {
  let lines = text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
  let closings = sequence(first: [""]) { $0.flatMap { ["}" + $0, "]" + $0] } }.prefix(5).flatMap { $0 }
  let sound = lines.indices.last { count in
    let start = lines.prefix(count).joined(separator: "\n")
    return closings.contains { decode("\(start)\n\($0)") != nil }
  }
  return (sound ?? 0) + 1
}

/// A key of the file, prefixed with a number and a space to make it unique.
private struct NumberedKey: CodingKey {
  let stringValue: String
  var intValue: Int? { nil }
  var name: String { stringValue.utf8.drop { $0 != .init(ascii: " ") }.dropFirst().text }

  init(stringValue: String) { self.stringValue = stringValue }
  init?(intValue: Int) { nil }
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
      } else if let object = try? decoder.container(keyedBy: NumberedKey.self) {
        .object(
          try object.allKeys.sorted { $0.name < $1.name }.map {
            JSON.Member($0.name, try object.decode(Decoded.self, forKey: $0).json)
          })
      } else if let items = try? value.decode([Decoded].self) {
        .array(items.map(\.json))
      } else {
        .string(try value.decode(String.self))
      }
  }
}
