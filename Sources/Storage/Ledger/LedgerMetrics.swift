import Metrics

package enum LedgerMetrics {
  package static let batchSize = Histogram(
    "vitakyc_batch_entries", "Audit entries in each commit.", bounds: [1, 2, 4, 8, 16, 32, 64, 128, 256])
  static let commitTime = Histogram("vitakyc_commit_seconds", "Time to sign and commit a batch.")

  package static var all: [any Instrument] { [batchSize, commitTime] }
}
