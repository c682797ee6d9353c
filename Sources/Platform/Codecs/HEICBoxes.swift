import Basics

/// The boxes of HEIC's container, for what libheif does not do.
enum HEICBoxes {
  /// A size, a type, then a version and flags.
  private static let headerSize = 12

  /// Since iOS 18, a photo ties its gain map and its metadata to two pictures at once, which libheif before 1.18
  /// refuses. Neither is needed here, so the ties are renamed to what means nothing.
  static func withoutSideReferences(_ file: Bytes) -> Bytes {
    let lists = boxes("meta", in: file[...]).flatMap { boxes("iref", in: $0.dropFirst(headerSize)) }
    var mended = file
    for list in lists {
      for tie in ["auxl", "cdsc", "thmb"].flatMap({ boxes($0, in: list.dropFirst(headerSize)) }) {
        mended.replaceSubrange(tie.startIndex + 4..<tie.startIndex + 8, with: "free".utf8)
      }
    }
    return mended
  }

  private static func boxes(_ type: String, in content: ArraySlice<UInt8>) -> [ArraySlice<UInt8>] {
    var found: [ArraySlice<UInt8>] = []
    var rest = content
    while case let size = rest.prefix(4).bigEndianValue, size >= 8, size <= rest.count {
      if rest.dropFirst(4).starts(with: type.utf8) { found.append(rest.prefix(size)) }
      rest = rest.dropFirst(size)
    }
    return found
  }
}
