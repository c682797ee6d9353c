/// What a customer may be told of a decision. An agent picks a code and never types to the customer, so a
/// suspicion or a list cannot be given away.
package struct CustomerReasons: Sendable {
  /// The reasons of a bank that configures none. The Wording module has their texts.
  package enum Usual: String, CaseIterable, Sendable {
    case other
    case documentUnreadable = "document_unreadable"
    case documentExpired = "document_expired"
    case detailsDiffer = "details_differ"
    case selfieUnclear = "selfie_unclear"
    case addressUnproven = "address_unproven"
    case visitBranch = "visit_branch"

    fileprivate var step: StepName? {
      switch self {
      case .documentUnreadable, .documentExpired, .detailsDiffer: .document
      case .selfieUnclear: .selfie
      case .addressUnproven: .proofOfAddress
      case .other, .visitBranch: nil
      }
    }
  }

  /// Used where the agent picked no reason, or the bank has dropped the code since.
  package static let general = Usual.other.rawValue

  /// No agent picks it: it is given to a customer whose submission a restore has lost.
  package static let lostSubmission = "submission_lost"

  /// The bank's own texts, by code and then by locale.
  package let ownTexts: [String: [String: String]]
  private let ownSteps: [String: StepName]

  /// The bank's own list replaces the usual one, but `general` is always offered.
  package init(_ ownTexts: [String: [String: String]] = [:], steps ownSteps: [String: StepName] = [:]) {
    self.ownTexts = ownTexts
    self.ownSteps = ownSteps
  }

  package var codes: [String] {
    (ownTexts.isEmpty ? Usual.allCases.map(\.rawValue) : Array(Set(ownTexts.keys + [Self.general]))).sorted()
  }

  /// The step that a reason is about. The reason cannot be given for a product that lacks that step.
  package func step(of code: String) -> StepName? { ownSteps[code] ?? Usual(rawValue: code)?.step }
}
