import Basics
import CZlib
import EventLoop
import ExportFormat
import Files

/// An export as a ZIP archive of one folder, which every desk can open. Files go in uncompressed, so its length is known before
/// it is sent, and it is never itself on disk or in memory.
package struct ZippedFolder: Sendable {
  /// Kept because the paths of `members` last only as long as it does.
  private let files: UnnamedFiles
  private let members: [(header: Bytes, file: Path)]
  private let directory: Bytes
  package let length: Int

  /// Reads every file once, for its checksum. `clock` is the date and time that the files get.
  init(_ files: UnnamedFiles, named folder: String, clock: (date: CalendarDate, time: String)) throws {
    self.files = files
    let (date, time) = (clock.date, clock.time.split(separator: ":").compactMap { Int(digits: $0) })
    let stamp = [
      time[0] << 11 | time[1] << 5 | time[2] / 2, (date.year - 1980) << 9 | date.month << 5 | date.day,
    ]
    var (members, directory, offset) = ([(header: Bytes, file: Path)](), Bytes(), 0)
    for inFolder in files.names {
      let name = "\(folder)/\(inFolder)"
      let file = files.path(of: inFolder)
      let (size, checksum) = try Self.measure(file)
      // Version 2.0, names in UTF-8, no compression.
      let facts = Self.short([20, 1 << 11, 0] + stamp) + Self.long([checksum, size, size])
      let described = facts + Self.short([name.utf8.count, 0])
      let header = Self.long([0x0403_4B50]) + described + name.bytes
      directory += Self.long([0x0201_4B50]) + Self.short([20]) + described
      directory += Self.short([0, 0, 0]) + Self.long([0, offset]) + name.bytes
      members.append((header, file))
      offset += header.count + size
    }
    guard offset < 1 << 32 - 1, members.count < 1 << 16 - 1 else {
      throw Failure("the export is too large for a ZIP archive")
    }
    let counts = Self.short([0, 0, members.count, members.count])
    directory += Self.long([0x0605_4B50]) + counts + Self.long([directory.count, offset]) + Self.short([0])
    (self.members, self.directory, length) = (members, directory, offset + directory.count)
  }

  package func write(to send: (Bytes) async throws -> Void) async throws {
    for (header, file) in members {
      try await send(header)
      var sent = 0
      while let block = try await offLoop({ [sent] in try FileReader(file, from: sent).nextBlock() }) {
        try await send(block)
        sent += block.count
      }
    }
    try await send(directory)
  }

  private static func measure(_ file: Path) throws -> (size: Int, checksum: Int) {
    var (size, checksum) = (0, uLong(0))
    let reader = try FileReader(file)
    while let block = try reader.nextBlock() {
      (size, checksum) = (size + block.count, crc32_z(checksum, block, block.count))
    }
    return (size, Int(checksum))
  }

  private static func short(_ numbers: [Int]) -> Bytes { littleEndian(numbers, width: 2) }
  private static func long(_ numbers: [Int]) -> Bytes { littleEndian(numbers, width: 4) }

  private static func littleEndian(_ numbers: [Int], width: Int) -> Bytes {
    numbers.flatMap { number in (0..<width).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) } }
  }
}
