import Metrics

package enum StoreMetrics {
  static let batchSize = Histogram(
    "vitakyc_batch_entries", "Audit entries in each commit.", bounds: [1, 2, 4, 8, 16, 32, 64, 128, 256])
  static let commitTime = Histogram("vitakyc_commit_seconds", "Time to sign and commit a batch.")
  static let alerts = Meter(
    counter: "vitakyc_alerts_total", "Security alerts, including those only counted.", labels: ["code"],
    starting: ["E_AUTH_INVALID", "E_USER_MISMATCH", "E_INTEGRITY", "E_SEALING", "E_CLOCK_SKEW"].map { [$0] })

  package static var all: [any Instrument] { [batchSize, commitTime, alerts] }
}
