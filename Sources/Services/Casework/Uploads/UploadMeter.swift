import Basics
import EventLoop
import Onboarding

/// What this process knows of the uploads under way. It is shared by all loops and outlives a reload.
package final class UploadMeter: Sendable {
  /// A session writes one piece of an upload at a time, so many uploads at once weigh no more than one.
  package let turns = FairSemaphore(places: .max)
  let inspections = UploadInspections()
  private let uploadBytes = TokenBuckets<String>()

  package init() {}

  /// Counts bytes as they are written, whatever becomes of them: deleting an upload gives its room back, but not
  /// the work. A session may write `session_bytes` twice over, and then once more each hour. `ahead` are bytes that
  /// are still to come, and must fit too.
  package func payForUpload(
    of count: Int, ahead: Int = 0, in session: String, within limits: Limits, at time: Deadline = .now
  ) throws(Refusal) {
    let hour = Duration.seconds(3600)
    func cost(_ bytes: Int) -> Duration { hour * bytes / limits.sessionBytes }
    if let delay = uploadBytes.take(
      cost(count), leaving: cost(ahead), from: session, capacity: hour * 2, at: time)
    {
      throw Refusal.tooManyBytesLately(wait: delay)
    }
  }
}
