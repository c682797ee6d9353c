import Basics

/// Counters that add up, so that a day's are the sum of its sessions' and a period's the sum of its days'.
package struct Counts: Sendable, Equatable {
  /// By slot. A counter at zero is left out.
  private var values: [Int: Int] = [:]

  package init() {}
  package init(packed: Bytes) { Self.unpack(packed) { values[$0] = $1 } }

  package var isEmpty: Bool { values.isEmpty }

  package subscript(slot: Slot) -> Int {
    get { values[slot.number] ?? 0 }
    set { values[slot.number] = newValue == 0 ? nil : newValue }
  }

  package mutating func add(_ other: Counts, times factor: Int = 1) {
    for (number, value) in other.values { self[Slot(number: number)] += factor * value }
  }

  /// The stored form: for each slot in order, its distance from the previous slot and its value, as varints.
  package var packed: Bytes {
    var bytes = Bytes()
    var last = 0
    for (number, value) in values.sorted(by: { $0.key < $1.key }) where value > 0 {
      for var rest in [number - last, value] {
        while rest >= 0x80 {
          bytes.append(UInt8(rest & 0x7F) | 0x80)
          rest >>= 7
        }
        bytes.append(UInt8(rest))
      }
      last = number
    }
    return bytes
  }

  /// Stops at anything that `packed` could not have written, so that stored bytes cannot overflow a sum.
  static func unpack(
    _ bytes: Bytes, below limit: Int = Slot.count, _ take: (_ slot: Int, _ value: Int) -> Void
  ) {
    var number = 0
    var value = 0
    var shift = 0
    var isValue = false
    for byte in bytes {
      guard shift < 35 else { return }
      value |= Int(byte & 0x7F) << shift
      shift += 7
      guard byte < 0x80 else { continue }
      if isValue { take(number, value) } else { number += value }
      guard number < limit else { return }
      value = 0
      shift = 0
      isValue = !isValue
    }
  }
}

/// The sum of many stored counts, with a place for every slot so that adding one needs no look-up.
struct Sums {
  private var values: [Int]

  init(slots: Int = Slot.count) { values = Array(repeating: 0, count: slots) }

  subscript(slot: Slot) -> Int { values[slot.number] }

  mutating func add(_ packed: Bytes) {
    Counts.unpack(packed, below: values.count) { values[$0] += $1 }
  }

  mutating func add(_ other: Sums) {
    for number in values.indices { values[number] += other.values[number] }
  }
}
