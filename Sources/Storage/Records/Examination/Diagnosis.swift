/// One line of `vitakyc doctor`.
package struct Diagnosis: Sendable {
  package enum Result: String, Sendable {
    case pass
    /// It works, but needs attention.
    case warn
    case fail
    case notRun = "not_run"
  }

  package let result: Result
  package let detail: String
  package let fix: String?

  package static func pass(_ detail: String) -> Diagnosis {
    Diagnosis(result: .pass, detail: detail, fix: nil)
  }
  package static func warn(_ detail: String, fix: String) -> Diagnosis {
    Diagnosis(result: .warn, detail: detail, fix: fix)
  }
  package static func fail(_ detail: String, fix: String) -> Diagnosis {
    Diagnosis(result: .fail, detail: detail, fix: fix)
  }
  package static func notRun(_ why: String, fix: String? = nil) -> Diagnosis {
    Diagnosis(result: .notRun, detail: why, fix: fix)
  }
}
