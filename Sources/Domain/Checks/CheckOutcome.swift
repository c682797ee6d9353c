import JSON
import Onboarding

/// Gives a remark in the language in which findings are stored. The rules hold no sentence, so the program supplies it.
package typealias RemarkWording = @Sendable (Remark) -> String

/// What a check found, before it is put into words and becomes a `Finding`.
package struct CheckOutcome: Sendable {
  package let name: CheckName
  package let result: Finding.Result
  package let cause: Cause
  /// What is said of it, in order.
  package var remarks: [Remark]
  /// See `Finding.details`.
  package internal(set) var details: JSON
  /// Only for the chip, where staff are shown every objection and not only the gravest.
  var objections: [CheckOutcome]?
  var documentNames: [DocumentName] = []
  var matches: ListMatches?

  /// With no remark, the cause says it all.
  init(
    _ name: CheckName, _ result: Finding.Result, _ cause: Cause, _ remarks: [Remark], details: JSON = .null
  ) {
    self.name = name
    self.result = result
    self.cause = cause
    self.remarks = remarks.isEmpty ? [.cause(cause, of: name)] : remarks
    self.details = details
  }

  init(
    _ name: CheckName, _ result: Finding.Result, _ cause: Cause, _ remarks: Remark..., details: JSON = .null
  ) {
    self.init(name, result, cause, remarks, details: details)
  }

  func with(details: JSON) -> CheckOutcome {
    var outcome = self
    outcome.details = details
    return outcome
  }

  package func worded(by wording: RemarkWording) -> Finding {
    var details = details
    if let objections {
      details["objections"] =
        objections.map { ["code": $0.cause, "reason": $0.worded(by: wording).reason] as JSON }.json
    }
    return Finding(
      name, result, cause, reason: remarks.map(wording).joined(separator: " "), details: details,
      matches: matches, documentNames: documentNames)
  }
}
