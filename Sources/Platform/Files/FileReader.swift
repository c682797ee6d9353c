import Basics
import Glibc

/// Reads a file of any size in constant memory.
package final class FileReader: Sendable {
  private let path: Path
  private let descriptor: Int32

  package init(_ path: Path, from offset: Int = 0) throws {
    self.path = path
    // Without O_NONBLOCK, a named pipe in place of a file would hang the reader.
    descriptor = open(path.description, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
    guard descriptor >= 0 else { throw Failure.system("read \(path)") }
    _ = fcntl(descriptor, F_SETFL, 0)
    if offset > 0 { lseek(descriptor, offset, SEEK_SET) }
  }

  deinit { close(descriptor) }

  package var size: Int {
    get throws {
      var status = stat()
      guard fstat(descriptor, &status) == 0 else { throw Failure.system("read \(path)") }
      return status.st_size
    }
  }

  /// `start`, then the file's next bytes. Nil at the end of the file.
  package func nextBlock(after start: ArraySlice<UInt8> = []) throws -> Bytes? {
    let block = try Bytes(unsafeUninitializedCapacity: start.count + 64 << 10) { buffer, count in
      count = buffer.initialize(fromContentsOf: start)
      let received = read(descriptor, buffer.baseAddress! + count, 64 << 10)
      guard received >= 0 else { throw Failure.system("read \(path)") }
      count += received
    }
    return block.count == start.count ? nil : block
  }
}

/// Reads a file line by line, in constant memory.
package struct LineReader: Sendable {
  package enum Problem: Error {
    case unfinishedLine
    case lineTooLong
  }

  private let file: FileReader
  private let limit: Int
  private var pending: ArraySlice<UInt8> = []

  package init(_ path: Path, from offset: Int = 0, limit: Int = 1 << 20) throws {
    file = try FileReader(path, from: offset)
    self.limit = limit
  }

  /// The next line without its newline; nil at the end of the file.
  package mutating func next() throws -> ArraySlice<UInt8>? {
    while true {
      if let length = pending.withUnsafeBytes(Self.lengthOfFirstLine) {
        defer { pending = pending.dropFirst(length + 1) }
        return pending.prefix(length)
      }
      guard pending.count <= limit else { throw Problem.lineTooLong }
      guard let block = try file.nextBlock(after: pending) else {
        if pending.isEmpty { return nil }
        throw Problem.unfinishedLine
      }
      pending = block[...]
    }
  }

  private static func lengthOfFirstLine(in bytes: UnsafeRawBufferPointer) -> Int? {
    guard let start = bytes.baseAddress, let end = memchr(start, Int32(UInt8.newline), bytes.count) else {
      return nil
    }
    return UnsafeRawPointer(end) - start
  }
}
