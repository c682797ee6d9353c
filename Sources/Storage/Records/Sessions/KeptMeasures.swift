import Basics
import Checks
import JSON
import Synchronization

/// What the worker made of the pictures of recent drafts, so that the checks need not measure them again. It holds face
/// templates, so it lives only in memory, and only until the draft is checked or closed. A miss costs a new measure.
package final class KeptMeasures: Sendable {
  package struct Kept: Sendable {
    package let result: PictureResult
    /// The worker's models at the time, if they were known.
    package let models: JSON?

    package init(_ result: PictureResult, models: JSON?) {
      self.result = result
      self.models = models
    }
  }

  private struct Draft {
    /// The latest last.
    var pictures: [(key: String, kept: Kept)] = []
    var readings = 0
  }

  /// A draft is forgotten after one or two such periods with no use, since another appliance may have closed it.
  package static let idlePeriod = Duration.minutes(5)
  private static let picturesPerDraft = 6
  /// Many more than a customer needs to get two good pictures.
  private static let readingsPerDraft = 30

  private let drafts = Mutex(BoundedCache<String, Draft>(capacity: 4096))

  package init() {}

  package func find(_ key: String, in session: String) -> Kept? {
    drafts.withLock { $0.value(for: session) }?.pictures.last { $0.key == key }?.kept
  }

  package func keep(_ kept: Kept, as key: String, in session: String) {
    change(session) { $0.pictures = ($0.pictures + [(key, kept)]).suffix(Self.picturesPerDraft) }
  }

  /// Counts a picture that the customer asks the worker to read. False once they have had their share.
  package func allowsReading(in session: String) -> Bool {
    change(session) { draft in
      draft.readings += 1
      return draft.readings <= Self.readingsPerDraft
    }
  }

  package func forget(_ session: String) { drafts.withLock { $0.remove(session) } }

  package func forgetIdle() { drafts.withLock { $0.age() } }

  private func change<Value: Sendable>(_ session: String, _ edit: (inout Draft) -> Value) -> Value {
    drafts.withLock { drafts in
      var draft = drafts.value(for: session) ?? Draft()
      defer { drafts.insert(draft, for: session) }
      return edit(&draft)
    }
  }
}
