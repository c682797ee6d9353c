import Basics

/// One tag-length-value item of a chip's file or of DER. Children are parsed only on request, so deep nesting
/// costs nothing.
struct TLV {
  static let integer = 0x02
  static let octets = 0x04
  static let identifier = 0x06
  static let sequence = 0x30
  static let set = 0x31

  let tag: Int
  let value: ArraySlice<UInt8>
  /// With its tag and length.
  let encoded: ArraySlice<UInt8>

  /// The value at the start of the bytes, whatever follows it.
  init?(startOf bytes: ArraySlice<UInt8>) {
    guard let first = bytes.first else { return nil }
    let tag = bytes.prefix(first & 0x1F == 0x1F ? 2 : 1)
    var rest = bytes.dropFirst(tag.count)
    guard let size = rest.popFirst(), size != 0x80, size <= 0x84 else { return nil }
    let digits = size < 0x80 ? 0 : Int(size & 0x7F)
    let length = digits == 0 ? Int(size) : rest.prefix(digits).bigEndianValue
    guard digits + length <= rest.count else { return nil }
    self.tag = tag.bigEndianValue
    value = rest.dropFirst(digits).prefix(length)
    encoded = bytes[..<value.endIndex]
  }

  /// A chip's file. A reader that fetches whole blocks leaves padding after it.
  init?(file: Bytes) {
    self.init(startOf: file[...])
    let padding = file[encoded.endIndex...]
    guard padding.allSatisfy({ $0 == 0 }) || padding.allSatisfy({ $0 == 0xFF }) else { return nil }
  }

  /// The values inside; nil if this has another tag, or holds anything else.
  func children(ifTagged expected: Int) -> [TLV]? {
    guard tag == expected else { return nil }
    var children = [TLV]()
    var rest = value
    while !rest.isEmpty {
      guard let child = TLV(startOf: rest) else { return nil }
      children.append(child)
      rest = rest.dropFirst(child.encoded.count)
    }
    return children
  }
}
