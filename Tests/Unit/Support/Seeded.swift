import Basics

/// SplitMix64: the same seed gives the same test on every run.
struct Seeded: RandomNumberGenerator {
  private var state: UInt64

  init(_ seed: UInt64) { state = seed }

  mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    let first = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    let second = (first ^ first >> 27) &* 0x94D0_49BB_1331_11EB
    return second ^ second >> 31
  }

  mutating func number(in range: Range<Int>) -> Int { Int.random(in: range, using: &self) }
  mutating func bytes(_ count: Int) -> Bytes { (0..<count).map { _ in UInt8(truncatingIfNeeded: next()) } }

  /// The bytes with one bit flipped.
  mutating func altering(_ bytes: Bytes) -> Bytes {
    var bytes = bytes
    bytes[number(in: bytes.indices)] ^= 1 << UInt8(number(in: 0..<8))
    return bytes
  }

  /// The bytes cut up as a network might deliver them.
  mutating func pieces(of bytes: Bytes, atMost limit: Int) -> [ArraySlice<UInt8>] {
    var pieces = [ArraySlice<UInt8>]()
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = number(in: 1..<limit + 1)
      pieces.append(rest.prefix(count))
      rest = rest.dropFirst(count)
    }
    return pieces
  }
}
