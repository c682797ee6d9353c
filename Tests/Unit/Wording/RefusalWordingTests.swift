import Basics
import JSON
import Onboarding
import Testing
import Wording

@testable import API

struct RefusalWordingTests {
  private static let headers: [(String?, Language)] = [
    (nil, .english), ("", .english), ("de", .english), ("*", .english), ("fr", .french), ("AR-tn", .arabic),
    ("fr-FR,fr;q=0.9,en-US;q=0.8", .french), ("en-US,en;q=0.9,fr;q=0.8", .english),
    ("de-DE, ar ; q=0.7, fr;q=0.3", .arabic), ("en;q=0.1,fr;q=0.2", .french), ("fr;q=0", .english),
    ("fr;q=nan,ar;q=x", .english), ("fry", .english), (",;,", .english),
  ]

  @Test(arguments: headers) func theCallersPreferenceDecides(header: String?, language: Language) {
    #expect(Language(acceptLanguage: header) == language)
  }

  @Test func aRefusalOfOneFieldNamesItInEveryLanguage() {
    let refusal = Refusal.wrongUploadOffset(expected: 7)
    #expect(refusal.kind.status == 409 && refusal.kind.code == "E_STATE_CONFLICT")
    #expect(refusal.detail(in: .english) == "Upload-Offset must be 7, as HEAD says.")
    #expect(refusal.detail(in: .french) == "Upload-Offset doit valoir 7, comme l’indique HEAD.")
    for language in Language.allCases {
      #expect(refusal.problems(in: language).map(\.field) == ["Upload-Offset"])
    }
  }

  @Test func eachMissingStepIsAProblem() {
    let refusal = Refusal.stepsMissing(steps: [.identity, .proofOfAddress])
    #expect(refusal.detail(in: .english) == "Steps are missing: identity, proof_of_address.")
    #expect(refusal.problems(in: .arabic).map(\.field) == ["identity", "proof_of_address"])
  }

  @Test func aFormsProblemsAreSummedUp() {
    let problems = ["a", "b", "c"].map { Form.Problem(field: $0, reason: "is required") }
    #expect(Refusal.invalidFields([problems[0]]).detail(in: .english) == "a is required")
    #expect(Refusal.invalidFields(problems).detail(in: .english) == "a is required, and 2 more; see errors")
    #expect(Refusal.invalidFields(problems).detail(in: .french) == "À corriger : a, b, c.")
    #expect(Refusal.invalidFields(problems).problems(in: .french) == problems)
  }

  @Test func onlyAPassingCauseSaysWhenToRetry() {
    #expect(Refusal.tooManyRequests(wait: .seconds(9)).retryAfter == .seconds(9))
    #expect(Refusal.unavailable.retryAfter == .seconds(1) && Refusal.exportBusy.retryAfter == .seconds(2))
    #expect(Refusal.noSuchCase.retryAfter == nil)
  }

  @Test func theBanksOwnReasonsReplaceTheUsualOnes() {
    let usual = CustomerReasons()
    let own = CustomerReasons(
      ["abroad": ["fr": "Hors zone.", "it": "Fuori zona."]], steps: ["abroad": .identity])
    #expect(usual.text(of: "document_expired", in: "en") == "Your identity document is no longer valid.")
    #expect(own.codes == ["abroad", "other"] && own.step(of: "abroad") == .identity)
    #expect(
      own.text(of: "abroad", in: "ar", "it") == "Fuori zona."
        && own.text(of: "abroad", in: "ar") == "Hors zone.")
    #expect(own.text(of: "document_expired", in: "ar") == usual.text(of: "other", in: "ar"))
    #expect(own.text(of: "submission_lost", in: "en").hasPrefix("After a technical fault"))
  }
}
