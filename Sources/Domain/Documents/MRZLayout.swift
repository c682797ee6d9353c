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
      format = .td1
      name = 60..<90
      number = 5
      nationality = 45
      birth = 30
      optional = 15..<30
      composite = [5..<37, 38..<45, 48..<59]
      return
    }
    guard zone.count == 72 || zone.count == 88 else { return nil }
    let width = zone.count / 2
    let end = zone.count
    let isLarge = zone.count == 88
    name = 5..<width
    number = width
    nationality = width + 10
    birth = width + 13
    if zone[0] == UInt8(ascii: "V") {
      format = isLarge ? .visaA : .visaB
      optional = (width + 28)..<end
      composite = []
    } else {
      format = isLarge ? .td3 : .td2
      optional = (width + 28)..<(end - (isLarge ? 2 : 1))
      composite = [width..<(width + 10), (width + 13)..<(width + 20), (width + 21)..<(end - 1)]
    }
  }
}
