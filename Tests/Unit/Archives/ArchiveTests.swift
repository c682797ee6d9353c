import Archives
import Basics
import Testing

struct ArchiveTests {
  private let content = Bytes((0..<200_000).map { UInt8(truncatingIfNeeded: $0 * 7) })

  private func zip(_ files: [(name: String, content: Bytes)]) throws -> Bytes {
    try ArchiveWriter.archive(.zip, of: files)
  }

  private func unpack(_ name: String, from bytes: Bytes) throws -> Bytes {
    var reader = try ZipReader(bytes)
    var content = Bytes()
    try reader.unpack(name) { content += $0 }
    return content
  }

  /// Overwrites a field of the first member, in its own header and in the directory, where it is two bytes later.
  private func patched(_ bytes: Bytes, at offset: Int, with value: Bytes) throws -> Bytes {
    var bytes = bytes
    let record = try #require(bytes[...].position(of: [0x50, 0x4B, 1, 2]))
    for start in [offset, record + offset + 2] {
      bytes.replaceSubrange(start..<start + value.count, with: value)
    }
    return bytes
  }

  @Test func whatIsWrittenReadsBackInAnyOrderAndCase() throws {
    let bytes = try zip([("a/Big.bin", content), ("empty", []), ("ورقة.xml", "é".bytes)])
    #expect(try unpack("ورقة.xml", from: bytes) == "é".bytes)
    #expect(try unpack("A/big.BIN", from: bytes) == content)
    #expect(try unpack("empty", from: bytes) == [])
    #expect(throws: ZipReader.Fault.damaged) { try unpack("absent", from: bytes) }
  }

  @Test func theWriterHoldsNothingBack() throws {
    let writer = try ArchiveWriter(.zip)
    _ = try writer.startFile(named: "a", size: 2 * content.count, modified: .now)
    #expect(try writer.write(content) == content)
  }

  @Test func aFileLongerThanAnnouncedIsAnError() throws {
    let writer = try ArchiveWriter(.zip)
    _ = try writer.startFile(named: "a", size: 1, modified: .now)
    #expect(throws: Failure.self) { try writer.write([1, 2]) }
  }

  @Test func aTarFileIsPOSIXAndClosedToOthers() throws {
    let tar = try ArchiveWriter.archive(.tar, of: [("keys/a", "secret".bytes)])
    #expect(tar.count == 4 * 512 && tar[257..<262].text == "ustar")
    #expect(tar[100..<106].text == "000640" && tar[512..<518].text == "secret")
  }

  @Test func damageIsRefused() throws {
    let bytes = try zip([("a", content)])
    var flipped = bytes
    flipped[1000] ^= 1
    for damaged in try [flipped, Bytes(bytes.dropLast(30)), zip([("a", [1]), ("A", [2])])] {
      #expect(throws: ZipReader.Fault.damaged) { try unpack("a", from: damaged) }
    }
  }

  @Test func onlyPlainAndDeflatedMembersAreUnpacked() throws {
    let bytes = try zip([("a", content)])
    let encrypted = try patched(bytes, at: 6, with: [9])
    let lzma = try patched(bytes, at: 8, with: [14])
    for other in [encrypted, lzma] {
      #expect(throws: ZipReader.Fault.unsupportedMethod) { try unpack("a", from: other) }
    }
  }

  @Test func aDeclaredSizeOverTheLimitIsRefusedBeforeUnpacking() throws {
    let bomb = try patched(zip([("a", [1])]), at: 22, with: [0, 0, 0, 0x40])
    #expect(throws: ZipReader.Fault.bomb(mebibytes: 256, ratio: 100)) { try unpack("a", from: bomb) }
  }

  @Test func membersAndLookupsAreBounded() throws {
    let files = (0...10_000).map { (name: String($0), content: Bytes()) }
    let tooMany = ZipReader.Fault.tooManyMembers(limit: 10_000)
    #expect(throws: tooMany) { try ZipReader(zip(files)) }
    var reader = try ZipReader(zip(files.dropLast()))
    for _ in 1...10 { try reader.unpack("9999") { _ in } }
    #expect(throws: tooMany) { try reader.unpack("9999") { _ in } }
  }
}
