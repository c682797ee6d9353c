import EventLoop
import Metrics

package enum PictureMetrics {
  private static let up = Meter(
    gauge: "vitakyc_picture_worker_up", "1 if the picture worker answers; absent if none is configured.")
  private static let models = Meter(
    gauge: "vitakyc_picture_worker_faces", "1 if the picture worker answers and has its models for faces.")
  private static let jobs = Meter(
    counter: "vitakyc_picture_jobs_total", "Pictures given to the worker.", labels: ["job", "outcome"],
    starting: [["measure", "failed"], ["convert", "failed"]])
  private static let jobTime = Histogram(
    "vitakyc_picture_job_seconds", "Time that the worker takes over a picture.", labels: ["job"])
  package static let skippedAdvice = Meter(
    counter: "vitakyc_picture_advice_skipped_total", "Steps recorded before their pictures could be judged.")

  package static var all: [any Instrument] { [up, models, jobs, jobTime, skippedAdvice] }

  /// Clears the gauges when no worker is configured.
  package static func forgetWorker() { for gauge in [up, models] { gauge.set(nil) } }

  package static func note(_ status: PictureWorker.Status?) {
    up.set(status == nil ? 0 : 1)
    models.set(status?.faceModel == nil ? 0 : 1)
  }

  package static func note(_ job: String, _ outcome: String, since start: Deadline) {
    jobs.add(to: job, outcome)
    jobTime.observe((.now - start) / .seconds(1), for: job)
  }
}
