import Basics
import EventLoop
import Onboarding

/// What this process knows of the uploads under way. It is shared by all loops and outlives a reload.
package final class UploadMeter: Sendable {
  /// A session writes one piece of an upload at a time, so many uploads at once cost no more than one.
  package let turns = FairSemaphore(places: .max)
  let inspections = UploadInspections()
  private let uploadBytes = TokenBuckets<String>()

  package init() {}

  /// Counts bytes as they are written, even if they are later deleted, since the work was done. A session may
  /// write twice `session_bytes`, and then as much again each hour. `ahead` are bytes that are still to come,
  /// and must fit too.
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
