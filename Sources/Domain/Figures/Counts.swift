import Basics

/// Counters that add up, so that a day's are the sum of its sessions' and a period's the sum of its days'.
package struct Counts: Sendable, Equatable {
  /// No value is zero.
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

  /// As it is stored: for each slot in order, its distance from the last and its value, seven bits to a byte.
  package var packed: Bytes {
    var (bytes, last) = (Bytes(), 0)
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

  /// Stops at what `packed` could not have written, so that no stored bytes can overflow a sum.
  static func unpack(
    _ bytes: Bytes, below limit: Int = Slot.count, _ take: (_ slot: Int, _ value: Int) -> Void
  ) {
    var (number, value, shift, isValue) = (0, 0, 0, false)
    for byte in bytes {
      guard shift < 35 else { return }
      value |= Int(byte & 0x7F) << shift
      shift += 7
      guard byte < 0x80 else { continue }
      if isValue { take(number, value) } else { number += value }
      guard number < limit else { return }
      (value, shift, isValue) = (0, 0, !isValue)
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
