import Foundation

extension String {
  /// With tokens, e-mail addresses, IBANs, and passport, CIN and phone numbers hidden.
  var scrubbed: String {
    // Truncate only after scrubbing, so that no half of a number escapes the patterns.
    let hidden = String(prefix(4000)).replacingOccurrences(
      of: Self.personal, with: "[redacted]", options: [.regularExpression, .caseInsensitive])
    return String(hidden.prefix(500))
  }

  var trimmed: String { trimmingCharacters(in: .whitespacesAndNewlines) }

  func isMade(of punctuation: String) -> Bool {
    !isEmpty && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || punctuation.contains($0)) }
  }

  /// The longest forms come first, so that no shorter one leaves a part of them behind. `\d` takes Arabic
  /// digits too.
  private static let personal = [
    #"eyJ[\w-]+\.[\w-]+\.[\w-]*"#,
    #"[^\s@]{1,64}@[^\s@]+\.[a-z]{2,}"#,
    #"(?<![a-z\d])[a-z]{2}\d{2}(?: ?[a-z\d]{4}){3,7}(?: ?\d{1,3})?"#,
    #"(?<![a-z\d])\d{2}[a-z]{2}\d{5}(?![a-z\d])"#,
    #"(?<![a-z\d])[a-z]{1,2} ?\d{6,}"#,
    #"\+?\d(?:[ .\-\u00A0\u202F\u200E\u200F]?\d){7,}"#,
  ].joined(separator: "|")
}

extension Data {
  init(json value: some Encodable) throws {
    let encoder = JSONEncoder()
    // A repeat must be the same bytes, or its Idempotency-Key is refused.
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    do {
      self = try encoder.encode(value)
    } catch {
      throw KycError(.invalidInput, "JSON cannot hold a number that is not finite.")
    }
  }

  func parsed<Value: Decodable>(as _: Value.Type = Value.self) -> Value? {
    try? JSONDecoder().decode(Value.self, from: self)
  }

  var text: String { String(decoding: self, as: UTF8.self) }
}

func randomId() -> String { UUID().uuidString }
