import Basics
import Files
import FoundationEssentials
import JSON

extension Path {
  /// Reads JSON with comments, bare keys and trailing commas.
  func readJSON5() throws -> JSON {
    let decoder = JSONDecoder()
    decoder.allowsJSON5 = true
    do {
      return try decoder.decode(Decoded.self, from: Data(readText().utf8)).json
    } catch DecodingError.dataCorrupted(let context) {
      let cause = context.underlyingError.map { "\($0)" } ?? context.debugDescription
      let sentence = cause.firstMatch(of: /"NSDebugDescription": "(.*?\.)"/)?.1 ?? cause[...]
      throw Failure("\(self) is not valid JSON5: \(sentence.replacing("\\", with: ""))")
    }
  }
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
