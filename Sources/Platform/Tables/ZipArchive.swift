import Basics
import CZlib

/// A zip file in memory. A member is unpacked piece by piece, and never beyond the size that it declares.
struct ZipArchive {
  private struct Member {
    let (isEncrypted, method, checksum): (Bool, Int, Int)
    var (size, packedSize, offset): (Int, Int, Int)
  }

  /// A sheet packs to about a tenth of its size, and a bomb to a thousandth.
  static let (mostUnpacked, highestRatio) = (256 << 20, 100)
  private static let damaged = BadFile("the workbook is damaged or cut short; copy it or save it again")

  private let bytes: Bytes
  private var members: [String: Member] = [:]
  private var allowance: Int

  init(_ bytes: Bytes) throws {
    self.bytes = bytes
    allowance = min(Self.mostUnpacked, max(16 << 20, bytes.count * Self.highestRatio))
    let signature: Bytes = [0x50, 0x4B, 5, 6]
    guard
      let end = bytes.indices.dropLast(21).suffix(1 << 16).last(where: {
        bytes[$0...].starts(with: signature)
      })
    else { throw Self.damaged }
    var position = try number(at: end + 16, size: 4)
    // Some libraries write the 64-bit form whatever the size.
    if position == 0xFFFF_FFFF { position = try number(at: number(at: end - 12, size: 8) + 48, size: 8) }
    while try number(at: position, size: 4) == 0x0201_4B50 {
      guard members.count < 10_000 else { throw BadFile("it has over 10000 parts", kind: .tooLarge) }
      position = try addMember(at: position)
    }
  }

  func has(_ name: String) -> Bool { members[name.lowercased()] != nil }

  mutating func unpack(_ name: String, into use: (ArraySlice<UInt8>) throws -> Void) throws {
    guard let member = members[name.lowercased()] else { throw Self.damaged }
    guard !member.isEncrypted, member.method == 0 || member.method == Z_DEFLATED else {
      throw BadFile("it is encrypted or packed in an unusual way; save it again as .xlsx", kind: .unsupported)
    }
    allowance -= member.size
    guard allowance >= 0 else {
      throw BadFile(
        "it unpacks to over \(Self.mostUnpacked >> 20) MiB or \(Self.highestRatio) times its size, as a zip bomb does; "
          + "if it is a real list, save it as CSV", kind: .tooLarge)
    }
    let start = try member.offset + 30 + number(at: member.offset + 26) + number(at: member.offset + 28)
    let packed = try slice(at: start, size: member.packedSize)
    var (size, checksum) = (0, uLong(0))
    func take(_ piece: ArraySlice<UInt8>) throws {
      guard !piece.isEmpty else { return }
      size += piece.count
      guard size <= member.size else { throw Self.damaged }
      checksum = piece.withUnsafeBufferPointer { crc32_z(checksum, $0.baseAddress, $0.count) }
      try use(piece)
    }
    if member.method == 0 { try take(packed) } else { try Self.inflate(packed, into: take) }
    guard size == member.size, checksum == member.checksum else { throw Self.damaged }
  }

  /// Gives where the next one starts.
  private mutating func addMember(at start: Int) throws -> Int {
    var member = try Member(
      isEncrypted: number(at: start + 8) & 1 == 1, method: number(at: start + 10),
      checksum: number(at: start + 16, size: 4), size: number(at: start + 24, size: 4),
      packedSize: number(at: start + 20, size: 4), offset: number(at: start + 42, size: 4))
    let name = try slice(at: start + 46, size: number(at: start + 28))
    let end = try name.endIndex + number(at: start + 30)
    var extra = name.endIndex
    while extra + 4 <= end, try number(at: extra) != 1 { extra += try 4 + number(at: extra + 2) }
    for field in [\Member.size, \.packedSize, \.offset] where member[keyPath: field] == 0xFFFF_FFFF {
      member[keyPath: field] = try number(at: extra + 4, size: 8)
      extra += 8
    }
    let path = name.map { $0 == .init(ascii: "\\") ? .init(ascii: "/") : $0 }.text.streamSafe.lowercased()
    // Of two parts with one name, a spreadsheet might show the other.
    guard members.updateValue(member, forKey: path) == nil else { throw Self.damaged }
    return try end + number(at: start + 32)
  }

  private func slice(at start: Int, size: Int) throws -> ArraySlice<UInt8> {
    guard start >= 0, start + size <= bytes.count else { throw Self.damaged }
    return bytes[start..<start + size]
  }

  /// Small enough that no sum of a few can overflow.
  private func number(at start: Int, size: Int = 2) throws -> Int {
    let value = try slice(at: start, size: size).reversed().bigEndianValue
    guard (0..<1 << 56).contains(value) else { throw Self.damaged }
    return value
  }

  private static func inflate(_ packed: ArraySlice<UInt8>, into use: (ArraySlice<UInt8>) throws -> Void)
    throws
  {
    // zlib remembers the stream's address.
    let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
    stream.initialize(to: z_stream())
    let started = inflateInit2_(stream, -MAX_WBITS, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
    precondition(started == Z_OK, "only memory can have failed")
    defer {
      inflateEnd(stream)
      stream.deallocate()
    }
    try packed.withUnsafeBufferPointer { input in
      (stream.pointee.next_in, stream.pointee.avail_in) = (
        .init(mutating: input.baseAddress), uInt(input.count)
      )
      var (piece, status) = (Bytes(repeating: 0, count: 64 << 10), Z_OK)
      while status == Z_OK {
        status = piece.withUnsafeMutableBufferPointer { output in
          (stream.pointee.next_out, stream.pointee.avail_out) = (output.baseAddress, uInt(output.count))
          return CZlib.inflate(stream, Z_NO_FLUSH)
        }
        guard status == Z_OK || status == Z_STREAM_END else { throw damaged }
        try use(piece.dropLast(Int(stream.pointee.avail_out)))
      }
    }
  }
}
