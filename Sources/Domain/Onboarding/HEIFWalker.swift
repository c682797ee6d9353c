import Basics

/// Steps over a HEIF file's boxes to the sizes of its pictures, which can lie anywhere in the file.
struct HEIFWalker {
  /// Each tile and thumbnail states its size. The whole picture's is the largest.
  private(set) var size: (width: Int, height: Int)?
  /// As much of the present box as is needed to know what to do with it.
  private var header = Bytes()
  private var toSkip = 0
  private var isFirstBox = true
  private var isDone = false

  mutating func add(_ bytes: ArraySlice<UInt8>) {
    var rest = bytes
    while !isDone, !rest.isEmpty {
      if toSkip > 0 {
        let skipped = min(toSkip, rest.count)
        rest = rest.dropFirst(skipped)
        toSkip -= skipped
      } else {
        header.append(rest.removeFirst())
        // Every field that is read here ends on a multiple of four.
        if header.count >= 8, header.count.isMultiple(of: 4) { readHeader() }
      }
    }
  }

  private mutating func readHeader() {
    let type = header[4..<8]
    isDone = isFirstBox && !type.elementsEqual("ftyp".utf8)
    isFirstBox = false
    // A length of 1 stands for one of eight bytes, which follows the type.
    let isLong = header[..<4].bigEndianValue == 1
    let content = isLong ? 16 : 8
    guard header.count >= content else { return }
    let length = (isLong ? header[8..<16] : header[..<4]).bigEndianValue

    if type.elementsEqual("meta".utf8) {
      // Its boxes follow a version and flags.
      moveOn(skipping: 4)
    } else if type.elementsEqual("iprp".utf8) || type.elementsEqual("ipco".utf8) {
      moveOn(skipping: 0)
    } else {
      if type.elementsEqual("ispe".utf8) {
        guard header.count == content + 12 else { return }
        note(width: header.suffix(8).prefix(4).bigEndianValue, height: header.suffix(4).bigEndianValue)
      }
      // A length of 0 means the rest of the file, and any other that is too short is damage.
      if length < header.count { isDone = true } else { moveOn(skipping: length - header.count) }
    }
  }

  private mutating func moveOn(skipping count: Int) {
    toSkip = count
    header.removeAll(keepingCapacity: true)
  }

  private mutating func note(width: Int, height: Int) {
    let largest = size.map { Double($0.width) * Double($0.height) } ?? -1
    if Double(width) * Double(height) > largest { size = (width, height) }
  }
}
