import Basics

/// A POSIX tar archive of small files, readable by their owner and group.
package enum TarArchive {
  /// Each name is under 100 bytes.
  package static func bytes(of files: [(name: String, content: Bytes)]) -> Bytes {
    files.flatMap { header(name: $0, size: $1.count) + padded($1, to: ($1.count + 511) / 512 * 512) }
      + Bytes(repeating: 0, count: 1024)
  }

  private static func header(name: String, size: Int) -> Bytes {
    let before =
      padded(name.bytes, to: 100)
      + [(0o640, 8), (0, 8), (0, 8), (size, 12), (Timestamp.now.seconds, 12)].flatMap(octal)
    let after = padded(padded("0".bytes, to: 101) + "ustar\000".utf8, to: 512 - before.count - 8)
    // The checksum counts its own field as spaces.
    return before + octal((before + after).reduce(8 * 0x20) { $0 + Int($1) }, width: 8) + after
  }

  private static func octal(_ number: Int, width: Int) -> Bytes {
    (String(repeating: "0", count: width) + String(number, radix: 8)).suffix(width - 1).utf8 + [0]
  }

  private static func padded(_ bytes: Bytes, to size: Int) -> Bytes {
    bytes + repeatElement(0, count: size - bytes.count)
  }
}
