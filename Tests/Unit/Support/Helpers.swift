import Basics
import JSON
import Onboarding

func parsed(_ text: String) throws -> JSON { try JSON(parsing: text.utf8) }

/// What `work` was refused with; nil if it went through.
func refusal<Value>(of work: () throws -> Value) -> Refusal? {
  do {
    _ = try work()
    return nil
  } catch {
    return error as? Refusal ?? .malformedRequest(fault: "not a refusal: \(error)")
  }
}

extension JSON {
  /// This object with some members replaced; `JSON.null` removes one.
  func with(_ changes: KeyValuePairs<String, any JSONValue>) -> JSON {
    changes.reduce(into: self) { $0[$1.key] = $1.value.json }
  }
}

extension Timestamp {
  static let noon = Timestamp("2026-03-15T12:00:00Z")!
}

extension String {
  func repeated(_ count: Int) -> String { String(repeating: self, count: count) }
}
