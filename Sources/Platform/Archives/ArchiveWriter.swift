// ZIP and tar archives, through libarchive. `ArchiveWriter` makes one piece by piece, and `ZipReader` unpacks one
// that may be hostile. Neither touches the file system.
import Basics
import CArchive

/// Writes an uncompressed archive in constant memory. Each call returns the bytes that it added to the archive.
package final class ArchiveWriter {
  package enum Format {
    case zip, tar
  }

  private let handle: OpaquePointer = archive_write_new()
  private var output = Bytes()

  package init(_ format: Format) throws {
    switch format {
    case .zip:
      try check(archive_write_set_format_zip(handle))
      try check(archive_write_zip_set_compression_store(handle))
    case .tar: try check(archive_write_set_format_ustar(handle))
    }
    // No blocking, so output is handed over at once and is not padded.
    try check(archive_write_set_bytes_per_block(handle, 0))
    let writer = Unmanaged.passUnretained(self).toOpaque()
    try check(
      archive_write_open(handle, writer, nil, { ArchiveWriter.collect($2, count: $3, into: $1) }, nil))
  }

  deinit {
    // Otherwise freeing an unfinished archive would pad its last file and call back into this object.
    archive_write_fail(handle)
    archive_write_free(handle)
  }

  /// A whole archive of small files.
  package static func archive(_ format: Format, of files: [(name: String, content: Bytes)]) throws -> Bytes {
    let writer = try ArchiveWriter(format)
    var archive = Bytes()
    for file in files {
      archive += try writer.startFile(named: file.name, size: file.content.count, modified: .now)
      archive += try writer.write(file.content)
    }
    return try archive + writer.finish()
  }

  /// The file will be readable by its owner and group. Exactly `size` bytes must follow.
  package func startFile(named name: String, size: Int, modified: Timestamp) throws -> Bytes {
    let entry = archive_entry_new()
    defer { archive_entry_free(entry) }
    archive_entry_set_filetype(entry, REGULAR_FILE)
    archive_entry_set_perm(entry, 0o640)
    archive_entry_set_size(entry, Int64(size))
    archive_entry_set_mtime(entry, modified.seconds, 0)
    archive_entry_set_pathname(entry, name)
    try check(withUTF8Names { archive_write_header(handle, entry) })
    return exchange(&output, with: [])
  }

  package func write(_ content: Bytes) throws -> Bytes {
    guard archive_write_data(handle, content, content.count) == content.count else { throw failure }
    return exchange(&output, with: [])
  }

  package func finish() throws -> Bytes {
    try check(archive_write_close(handle))
    return exchange(&output, with: [])
  }

  private static func collect(_ start: UnsafeRawPointer?, count: Int, into writer: UnsafeMutableRawPointer?)
    -> Int
  {
    Unmanaged<ArchiveWriter>.fromOpaque(writer!).takeUnretainedValue().output +=
      UnsafeRawBufferPointer(start: start, count: count)
    return count
  }

  private func check(_ status: Int32) throws {
    guard status == ARCHIVE_OK else { throw failure }
  }

  private var failure: Failure {
    let cause = archive_error_string(handle).map { String(cString: $0) }
    return Failure("cannot write the archive: \(cause ?? "a file is longer than was announced")")
  }
}

/// libarchive takes file names to be in the thread's locale, which is ASCII unless it is set.
func withUTF8Names<Value>(_ work: () -> Value) -> Value {
  let previous = uselocale(utf8Locale)
  defer { uselocale(previous) }
  return work()
}

private nonisolated(unsafe) let utf8Locale = newlocale(CHARACTER_SET_MASK, "C.UTF-8", nil)
