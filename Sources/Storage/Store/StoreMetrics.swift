import Basics
import Figures
import Metrics
import Onboarding

package enum StoreMetrics {
  static let batchSize = Histogram(
    "vitakyc_batch_entries", "Audit entries in each commit.", bounds: [1, 2, 4, 8, 16, 32, 64, 128, 256])
  static let commitTime = Histogram("vitakyc_commit_seconds", "Time to sign and commit a batch.")
  static let alerts = Meter(
    counter: "vitakyc_alerts_total", "Security alerts, including those only counted.", labels: ["code"],
    starting: ["E_AUTH_INVALID", "E_USER_MISMATCH", "E_INTEGRITY", "E_SEALING", "E_CLOCK_SKEW"].map { [$0] })
  static let checkBacklog = Meter(
    gauge: "vitakyc_oldest_unchecked_seconds", "How long the oldest submission has waited for its checks.")
  static let rescreening = Meter(
    gauge: "vitakyc_rescreening", "1 while the cases are being held against new lists.")
  static let laterHits = Meter(
    counter: "vitakyc_later_hits_total", "Cases that a new list matched after their checks.")
  static let countingLag = Meter(
    gauge: "vitakyc_funnel_lag_seconds", "How long the oldest SDK event has waited to be counted.")
  static let regressions = Meter(
    gauge: "vitakyc_regression_lost_sessions",
    "Sessions that a release lost at a step beyond what earlier releases would have, if chance does not explain it.",
    labels: Regression.labelNames)
  private static let checkTime = Histogram(
    "vitakyc_check_seconds", "From a submission to the end of its checks.")
  private static let findings = Meter(
    counter: "vitakyc_checks_total", "Results of the checks on submissions.", labels: ["check", "result"])

  package static var all: [any Instrument] {
    [
      batchSize, commitTime, alerts, checkBacklog, rescreening, laterHits, checkTime, findings, countingLag,
      regressions,
    ]
  }

  static func note(_ assessment: Assessment, of session: Session) {
    if let start = session.submittedAt { checkTime.observe(max(0, (.now - start) / .seconds(1))) }
    for finding in assessment.findings { findings.add(to: finding.name.rawValue, finding.result.rawValue) }
  }
}
