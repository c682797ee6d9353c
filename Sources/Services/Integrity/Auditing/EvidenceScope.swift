import Basics
import Crypto

/// Which files `audit check` reads back. That all of them are there, at their full size, is always checked.
package enum EvidenceScope: Sendable {
  case all
  /// A share that changes each day.
  case rotation
  case none
}

/// Gives each file a day, so that daily checks read every one within 32 days. It keeps no state that the DBA
/// could roll back, and it is keyed, so the DBA cannot tell which files come next.
struct EvidenceRotation {
  static let longestCycle = 32
  /// About two thousand cases.
  private static let entriesPerDay = 50_000

  /// In days. It is a power of two, so a file's days in a longer cycle are among its days in a shorter one.
  let cycle: Int
  private let day: Int
  private let key: SecretKey

  init(logSize: Int, at time: Timestamp, key: SecretKey) {
    var cycle = 1
    while cycle < Self.longestCycle, cycle * Self.entriesPerDay < logSize { cycle *= 2 }
    self.cycle = cycle
    day = time.milliseconds / Duration.days(1).milliseconds
    self.key = key
  }

  func includes(_ upload: String) -> Bool {
    Int(key.mac(Framed("evidence rotation").adding(upload)).bytes[0]) % cycle == day % cycle
  }
}
