import Basics
import JSON

package enum CheckName: String, CaseIterable, Sendable, JSONValue {
  case mrz, document, card, chip, sanctions, duplicate, velocity, device
  case documentPicture = "document_picture"
  case faceMatch = "face_match"
  case liveness
}

/// What one check found. Staff and the core system see it, and the customer never does.
package struct Finding: Sendable, Equatable, JSONValue {
  /// From the best to the worst.
  package enum Result: String, CaseIterable, Comparable, Sendable, JSONValue {
    case pass
    case notRun = "not_run"
    case review, fail

    package static func < (left: Self, right: Self) -> Bool {
      allCases.firstIndex(of: left)! < allCases.firstIndex(of: right)!
    }
  }

  package let name: CheckName
  package let result: Result
  /// The cause, as a word that a program can act on or translate, such as `expired`.
  package let code: String
  /// The cause, as a sentence in French. It may hold personal data.
  package let reason: String
  /// What an agent needs beside the sentence, such as the fields that differ.
  package let details: JSON

  package init(_ name: CheckName, _ result: Result, code: String, _ reason: String, details: JSON = .null) {
    (self.name, self.result, self.code, self.reason, self.details) = (name, result, code, reason, details)
  }

  /// A list matched this customer, in this case or in one tied to it.
  package var isHit: Bool { name == .sanctions && (!details["matches"].isNull || code == "earlier_hit") }

  /// What it takes to make the check again, if its cause may pass.
  package var awaits: Awaited? {
    switch code {
    case "not_analysed", "worker_unavailable", Self.analysisFailed: .worker
    case "no_models": .models
    default: nil
    }
  }

  package static let analysisFailed = "analysis_failed"

  package var json: JSON {
    ["name": name, "result": result, "code": code, "reason": reason, "details": details]
  }

  init(record: JSON) throws {
    self.init(
      try record["name"].asChoice(CheckName.self), try record["result"].asChoice(Result.self),
      code: try record["code"].asString(), try record["reason"].asString(), details: record["details"])
  }
}
