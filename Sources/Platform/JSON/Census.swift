import Basics

extension JSON {
  /// The size and complexity of a JSON text, counted in one pass with no allocation, so that a costly one can
  /// be refused before it is parsed.
  package struct Census {
    /// Non-ASCII text costs more, since it needs look-ups in Unicode's tables.
    package static let weightOfNonASCIIByte = 16
    /// Each value costs allocations.
    private static let weightOfValue = 64

    /// Numbers, strings, lists and objects, at any depth. An empty list or object counts twice.
    package private(set) var values = 1
    private var size = 0
    private var nonASCIIBytes = 0

    package init(of bytes: Bytes) {
      size = bytes.count
      var isInString = false
      var isEscaped = false
      for byte in bytes {
        if isEscaped {
          isEscaped = false
          if byte == UInt8(ascii: "u") { nonASCIIBytes += 2 }
        } else if byte == UInt8(ascii: "\"") {
          isInString.toggle()
        } else if isInString {
          isEscaped = byte == UInt8(ascii: "\\")
          if byte >= 0x80 { nonASCIIBytes += 1 }
        } else if byte == UInt8(ascii: ",") || byte == UInt8(ascii: "[") || byte == UInt8(ascii: "{") {
          values += 1
        }
      }
    }

    /// An estimate of the cost of parsing, in bytes of plain text.
    package var weight: Int { size + Self.weightOfValue * values + Self.weightOfNonASCIIByte * nonASCIIBytes }
  }
}
