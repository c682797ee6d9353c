import Basics
import Crypto
import JSON
import Keys

/// How far a rescreening pass has come. It is encrypted only so that nobody else can write it: if it does not
/// decrypt, the pass starts again.
package struct RescreeningProgress {
  private static let place = Framed("rescreening")
  private static let mostRetried = 200

  private let listChange: Int
  /// The pass runs from this id to the end, then wraps around to it. A pass for new lists starts where the last
  /// one was, so however often lists change, no case is always last.
  private var start = ""
  private var hasWrapped = false
  package private(set) var lastCase = ""
  package private(set) var isDone = false
  package var (screened, hits) = (0, 0)
  package private(set) var unreadable = 0
  /// Unreadable cases, to try again until they are repaired.
  package var owed: [String] = []

  /// The last id that is left to do; nil for the table's end.
  package var limit: String? { hasWrapped ? start : nil }

  private init(listChange: Int) { self.listChange = listChange }

  package init(_ ciphertext: Bytes?, for listChange: Int, keys: Keyring) {
    self.listChange = listChange
    let content = ciphertext.flatMap { keys.integrity.derive(Self.place).decrypt($0, at: Self.place) }
    guard let json = content.flatMap({ try? JSON(parsing: $0) }) else { return }
    lastCase = json["last"].string ?? ""
    guard json["edition"].integer == listChange else {
      start = lastCase
      return
    }
    start = json["start"].string ?? ""
    hasWrapped = json["wrapped"].bool == true
    isDone = json["done"].bool == true
    screened = json["screened"].integer ?? 0
    hits = json["hits"].integer ?? 0
    unreadable = json["unreadable"].integer ?? 0
    owed = json["owed"].strings
  }

  package func encrypted(_ keys: Keyring) -> Bytes {
    let json: JSON = [
      "edition": listChange, "start": start, "wrapped": hasWrapped, "last": lastCase, "done": isDone,
      "screened": screened, "hits": hits, "unreadable": unreadable, "owed": owed,
    ]
    return keys.integrity.derive(Self.place).encrypt(json.bytes, at: Self.place)
  }

  /// Only so many unreadable cases are remembered. If more were met, another pass must find the rest.
  package mutating func restartIfAnyWasDropped() {
    guard unreadable > Self.mostRetried else { return }
    self = RescreeningProgress(listChange: listChange)
  }

  package mutating func owe(_ id: String) {
    if !isDone { unreadable += 1 }
    if owed.count < Self.mostRetried { owed.append(id) }
  }

  /// `id` is the page's last case, or nil if the page reached the limit.
  package mutating func advance(to id: String?) {
    lastCase = id ?? ""
    guard id == nil else { return }
    isDone = hasWrapped || start.isEmpty
    hasWrapped = true
  }
}
