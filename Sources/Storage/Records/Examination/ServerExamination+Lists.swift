import Basics
import EventLoop
import Keys
import Ledger
import Postgres

extension ServerExamination {
  /// The age in days past which a list gets a warning.
  private static let oldestList = 30

  package func lists(_ keys: Keyring, on loop: EventLoop) async throws -> Diagnosis {
    let pool = Pool(only: connection, on: loop)
    let reader = LogReader(pool: pool)
    let contents = ListStore(pool: pool, keys: keys)
    let lists = try await reader.listsInForce(under: reader.head(keys: keys).head).lists
    var old: [String] = []
    for list in lists {
      guard try await contents.holds(list) else {
        return .fail("\(list.damage)", fix: "run \"vitakyc lists import\", then \"vitakyc audit check\"")
      }
      let days = Int((Timestamp.now - (try await contents.lastOffer(of: list))) / .days(1))
      if days > Self.oldestList { old.append("\(list.name) was last imported \(days) days ago") }
    }
    guard lists.contains(where: { $0.kind == .sanctions && $0.count > 0 }) else {
      return .warn(
        "no sanctions list is loaded, so nobody is screened against one", fix: "run \"vitakyc lists import\"")
    }
    guard old.isEmpty else {
      return .warn(
        old.joined(separator: "; "),
        fix: "import the current file; if it has not changed, that only notes the date")
    }
    return .pass("in force: " + lists.map { "\($0.name) (\($0.count))" }.joined(separator: ", "))
  }
}
