import Basics

/// Where each field starts, with the lines put end to end.
struct MRZLayout {
  let format: MRZ.Format
  let name: Range<Int>
  let number: Int
  let nationality: Int
  let birth: Int
  let optional: Range<Int>
  /// What the last check digit covers. That digit follows the last range; a visa has none.
  let composite: [Range<Int>]

  var expiry: Int { birth + 8 }

  init?(of zone: Bytes) {
    if zone.count == 90 {
      (format, name, number, nationality, birth, optional) = (.td1, 60..<90, 5, 45, 30, 15..<30)
      composite = [5..<37, 38..<45, 48..<59]
      return
    }
    guard zone.count == 72 || zone.count == 88 else { return nil }
    let (width, end, isLarge) = (zone.count / 2, zone.count, zone.count == 88)
    (name, number, nationality, birth) = (5..<width, width, width + 10, width + 13)
    if zone[0] == UInt8(ascii: "V") {
      (format, optional, composite) = (isLarge ? .visaA : .visaB, (width + 28)..<end, [])
    } else {
      format = isLarge ? .td3 : .td2
      optional = (width + 28)..<(end - (isLarge ? 2 : 1))
      composite = [width..<(width + 10), (width + 13)..<(width + 20), (width + 21)..<(end - 1)]
    }
  }
}
