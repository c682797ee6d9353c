import Basics

/// Steps over a JPEG's segments to its frame header, which can lie behind megabytes of depth maps.
struct JPEGWalker {
  private(set) var size: (width: Int, height: Int)?
  private var header = Bytes()
  private var toSkip = 2
  private var isDone = false

  mutating func add(_ bytes: ArraySlice<UInt8>) {
    var rest = bytes
    while !isDone, !rest.isEmpty {
      if toSkip > 0 {
        let skipped = min(toSkip, rest.count)
        rest = rest.dropFirst(skipped)
        toSkip -= skipped
      } else if header.isEmpty, rest.first != 0xFF {
        // Decoders pass over stray bytes between segments, so the frame behind them must be found too.
        rest = rest.drop { $0 != 0xFF }
      } else {
        header.append(rest.removeFirst())
        readHeader()
      }
    }
  }

  private mutating func readHeader() {
    guard header.count >= 2 else { return }
    switch header[1] {
    case 0xFF: header.removeFirst()
    case 0x00, 0x01, 0xD0...0xD8: header = []
    case 0xD9, 0xDA: isDone = true
    case 0xC0...0xC3, 0xC5...0xC7, 0xC9...0xCB, 0xCD...0xCF:
      guard header.count == 9 else { return }
      size = (header[7..<9].bigEndianValue, header[5..<7].bigEndianValue)
      isDone = true
    default:
      guard header.count == 4 else { return }
      toSkip = max(0, header[2..<4].bigEndianValue - 2)
      header = []
    }
  }
}
