import Basics
import Imaging

/// What stands a stored picture upright: a mirror first, then quarter turns clockwise.
struct Orientation: Equatable {
  var isMirrored = false
  var quarters = 0
}

extension Orientation {
  /// Upright where the data is damaged or silent.
  init(exif: Bytes) {
    let orientationTag = 0x0112
    let longType = 4
    let entrySize = 12
    let tiff = exif.dropFirst(exif.starts(with: "Exif\0\0".utf8) ? 6 : 0)
    func number(at offset: Int, length: Int) -> Int {
      let bytes = tiff.dropFirst(offset).prefix(length)
      return tiff.starts(with: "MM".utf8) ? bytes.bigEndianValue : bytes.reversed().bigEndianValue
    }
    let directory = number(at: 4, length: 4)
    let entries = (0..<number(at: directory, length: 2)).lazy.map { directory + 2 + $0 * entrySize }
    self.init()
    guard let entry = entries.first(where: { number(at: $0, length: 2) == orientationTag }) else { return }
    let value = number(at: entry + 8, length: number(at: entry + 2, length: 2) == longType ? 4 : 2)
    guard (1...8).contains(value) else { return }
    isMirrored = [2, 4, 5, 7].contains(value)
    quarters = [0, 0, 2, 2, 3, 1, 1, 3][value - 1]
  }
}

extension Decoded {
  func oriented(_ orientation: Orientation) -> Decoded {
    var upright = self
    upright.picture = (orientation.isMirrored ? picture.mirrored : picture).turned(
      quarters: orientation.quarters)
    if !orientation.quarters.isMultiple(of: 2) { swap(&upright.width, &upright.height) }
    return upright
  }
}
