import Basics

extension JSON {
  /// What a text holds, counted in one pass with no allocation, so that it can be refused before it is parsed.
  package struct Census {
    /// Such text takes look-ups in Unicode's tables.
    package static let weightOfNonASCIIByte = 16
    /// A value takes allocations.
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

    /// About the work of reading it, in bytes of plain text.
    package var weight: Int { size + Self.weightOfValue * values + Self.weightOfNonASCIIByte * nonASCIIBytes }
  }
}
