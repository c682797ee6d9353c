import AuditLog
import Basics
import Files

@testable import WORMCopy

/// A sealed file must read the same at once as it does while it grows.
func fuzzSegment(_ input: Bytes) {
  inScratchFolder { folder in
    let segment = Segment(in: folder, sequence: 1, first: 0)
    func reading(in pieces: [Int]) throws -> String {
      var scan = SegmentScan(segment)
      do {
        for end in pieces {
          try segment.path.replace(with: Bytes(input.prefix(end)))
          try scan.advance()
        }
      } catch is Tampering {
        return "altered"
      }
      return scan.end?.checkpoint.description ?? "empty"
    }
    let whole = try reading(in: [input.count])
    let grown = try reading(in: [input.count / 2, input.count])
    precondition(whole == grown, "read whole: \(whole); read as it grew: \(grown)")
  }
}
