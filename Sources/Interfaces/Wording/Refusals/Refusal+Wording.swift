import JSON
import Onboarding

/// The `detail` and `errors` of a refusal's reply.
extension Refusal {
  enum Text {
    case whole(Sentence)
    /// About one field or header. The sentence goes on from the field's name, and has no full stop.
    case field(String, Sentence)
    case form([Form.Problem])
    /// Already in the caller's language.
    case worded(String, [Form.Problem])
  }

  package func detail(in language: Language) -> String {
    switch text {
    case .whole(let sentence): sentence[language]
    case .field(let field, let sentence): "\(field) \(sentence[language])."
    case .form(let problems): Self.summary(of: problems)[language]
    case .worded(let detail, _): detail
    }
  }

  /// The reasons that `Form` notes are for the programmer, and are in English whatever the language.
  package func problems(in language: Language) -> [Form.Problem] {
    if case .stepsMissing(let steps) = self {
      let reason = Sentence(fr: "n’est pas faite", ar: "لم تُنجز", en: "is not done")[language]
      return steps.map { Form.Problem(field: $0.rawValue, reason: reason) }
    }
    return switch text {
    case .whole: []
    case .field(let field, let sentence): [Form.Problem(field: field, reason: sentence[language])]
    case .form(let problems), .worded(_, let problems): problems
    }
  }

  private static func summary(of problems: [Form.Problem]) -> Sentence {
    let first = problems.first.map { "\($0.field) \($0.reason)" } ?? ""
    let others = problems.count - 1
    let fields = problems.prefix(5).map(\.field).joined(separator: ", ") + (problems.count > 5 ? "…" : "")
    return Sentence(
      fr: "À corriger : \(fields).", ar: "يجب تصحيح: \(fields).",
      en: others > 0 ? "\(first), and \(others) more; see errors" : first)
  }
}
