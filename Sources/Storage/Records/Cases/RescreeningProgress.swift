import Basics
import Crypto
import JSON
import Keys

/// How far a pass over the sessions has come. It is encrypted only so that nobody else can write it: one that
/// does not open starts the pass again.
package struct RescreeningProgress {
  private static let place = Framed("rescreening")
  private static let mostRetried = 200

  private let edition: Int
  /// The pass goes from after this id to the end, and round to it again. New lists go on from where the last
  /// pass was, so however often they come, no case is always last.
  private var start = ""
  private var hasWrapped = false
  package private(set) var lastCase = ""
  package private(set) var isDone = false
  package var (screened, hits) = (0, 0)
  package private(set) var unreadable = 0
  /// Unreadable cases, to try again until they are mended.
  package var owed: [String] = []

  /// The last id that is left to do; nil for the table's end.
  package var limit: String? { hasWrapped ? start : nil }

  private init(edition: Int) { self.edition = edition }

  package init(_ sealed: Bytes?, for edition: Int, keys: Keyring) {
    self.edition = edition
    let content = sealed.flatMap { keys.integrity.derive(Self.place).decrypt($0, at: Self.place) }
    guard let json = content.flatMap({ try? JSON(parsing: $0) }) else { return }
    lastCase = json["last"].string ?? ""
    guard json["edition"].integer == edition else {
      start = lastCase
      return
    }
    (start, hasWrapped, isDone) = (
      json["start"].string ?? "", json["wrapped"].bool == true, json["done"].bool == true
    )
    (screened, hits) = (json["screened"].integer ?? 0, json["hits"].integer ?? 0)
    (unreadable, owed) = (json["unreadable"].integer ?? 0, json["owed"].strings)
  }

  package func sealed(_ keys: Keyring) -> Bytes {
    let json: JSON = [
      "edition": edition, "start": start, "wrapped": hasWrapped, "last": lastCase, "done": isDone,
      "screened": screened, "hits": hits, "unreadable": unreadable, "owed": owed,
    ]
    return keys.integrity.derive(Self.place).encrypt(json.bytes, at: Self.place)
  }

  /// Only so many unreadable cases are remembered. Once one is mended, another pass finds the rest.
  package mutating func restartIfAnyWasDropped() {
    guard unreadable > Self.mostRetried else { return }
    self = RescreeningProgress(edition: edition)
  }

  package mutating func owe(_ id: String) {
    if !isDone { unreadable += 1 }
    if owed.count < Self.mostRetried { owed.append(id) }
  }

  /// Nil if the page was the last before the limit.
  package mutating func advance(to id: String?) {
    lastCase = id ?? ""
    guard id == nil else { return }
    (isDone, hasWrapped) = (hasWrapped || start.isEmpty, true)
  }
}
