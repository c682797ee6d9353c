import AuditLog
import Basics
import Crypto
import Files
import Glibc
import Keys

/// A WORM folder as it was when it was read. Every call blocks on the disk.
package struct WORMFolder: Sendable {
  package let path: Path
  package let segments: [Segment]
  /// The last segment that holds a whole flush.
  private let last: SegmentScan?

  package var end: WORMEnd? { last?.end }
  package var frontier: Frontier { end?.frontier ?? Frontier() }

  /// Reads the last segment only, and only what it has gained since `earlier`.
  package init(_ path: Path, keys: Keyring, after earlier: WORMFolder? = nil) throws {
    let segments = try earlier == nil ? Self.settledSegments(in: path) : Self.segments(in: path)
    try self.init(path, reading: segments, keys: keys, after: earlier)
  }

  package init(_ path: Path, reading segments: [Segment], keys: Keyring, after earlier: WORMFolder? = nil)
    throws
  {
    self.path = path
    self.segments = segments
    var last: SegmentScan?
    for segment in segments.reversed() where last?.end == nil {
      last = earlier?.last?.segment == segment ? earlier?.last : SegmentScan(segment)
      try last?.advance()
    }
    self.last = last?.end == nil ? nil : last
    if let end, keys.signer(of: end.checkpoint) == nil {
      throw Tampering(
        "\(path) was sealed under a key that is not in the keys folder; is it another installation's?",
        of: .wormCopy)
    }
  }

  /// In order. Where each flush is a file they are grouped in folders, since there can be millions.
  package static func segments(in folder: Path) throws -> [Segment] {
    try folder.children().flatMap { name in
      try Int(digits: name) != nil && (folder / name).isFolderOrThrows()
        ? try segments(in: folder / name) : [Segment(folder / name)].compactMap { $0 }
    }.sorted { $0.sequence < $1.sequence }
  }

  /// Lists the segments twice, up to the first listing's newest. A listing made while files are added can include a later file
  /// and miss an earlier one, which would look like a gap.
  private static func settledSegments(in folder: Path) throws -> [Segment] {
    guard let newest = try segments(in: folder).last else { return [] }
    return try segments(in: folder).filter { $0.sequence <= newest.sequence }
  }

  /// Sets the immutable flag on each closed segment, and forbids removal from the folders. Returns how many
  /// segments were newly locked.
  package static func lockClosedSegments(in folder: Path) throws -> Int {
    let segments = try segments(in: folder).map(\.path)
    for parent in Set(segments.map(\.parent) + [folder]) { _ = try parent.makeImmutable() }
    return try segments.filter(\.isReadOnly).count { try $0.makeImmutable() }
  }

  /// Which entries to read from each segment. After a restore, a later segment overrides the entries that were
  /// abandoned.
  package var plan: [(segment: Segment, entries: Range<Int>)] {
    Self.plan(of: segments.filter { $0.sequence <= last?.segment.sequence ?? -1 }, size: frontier.size)
  }

  package static func plan(of segments: [Segment], size: Int) -> [(segment: Segment, entries: Range<Int>)] {
    var plan: [(segment: Segment, entries: Range<Int>)] = []
    var limit = size
    for segment in segments.reversed() where segment.first < limit {
      plan.append((segment, segment.first..<limit))
      limit = segment.first
    }
    return plan.reversed()
  }

  /// Reads every entry. Throws at the first file that was altered or is missing.
  package func verify() throws {
    var tree = Frontier()
    var lines = WORMLines(self)
    for (segment, entries) in plan {
      var scan = SegmentScan(segment)
      try scan.advance()
      guard tree.size == entries.lowerBound, scan.end?.frontier.size ?? 0 >= entries.upperBound else {
        let first = tree.size < entries.lowerBound ? tree.size : scan.end?.frontier.size ?? segment.first
        throw Tampering("\(path) lacks entry \(first): a sealed file is missing or cut", of: .wormCopy)
      }
      guard scan.start == tree else {
        throw Tampering("the sealed file \(segment.path) does not follow from those before it", of: .wormCopy)
      }
      for _ in entries { tree.append(Merkle.leaf(try lines.next())) }
    }
    guard tree == frontier else { throw Tampering("\(path) changed while it was being read", of: .wormCopy) }
  }
}

extension Path {
  /// Unlike `isFolder`, this throws on a disk error instead of reporting that the folder is absent.
  package func isFolderOrThrows() throws -> Bool {
    guard let status else {
      guard errno == ENOENT else { throw Failure.system("read \(self)") }
      return false
    }
    return status.st_mode & S_IFMT == S_IFDIR
  }
}

/// A WORM folder's entries, in order.
package struct WORMLines: Sendable {
  private let folder: Path
  private var plan: ArraySlice<(segment: Segment, entries: Range<Int>)>
  private var reader: LineReader?
  private var index: Int

  package init(_ folder: WORMFolder, from index: Int = 0) {
    self.folder = folder.path
    plan = folder.plan[...]
    self.index = index
  }

  package mutating func next() throws -> ArraySlice<UInt8> {
    while let current = plan.first, current.entries.upperBound <= index {
      plan = plan.dropFirst()
      reader = nil
    }
    if reader == nil, let current = plan.first, current.entries.contains(index) {
      reader = try LineReader(current.segment.path)
      for _ in current.entries.lowerBound..<index { _ = try nextEntry() }
    }
    defer { index += 1 }
    return try nextEntry()
  }

  private mutating func nextEntry() throws -> ArraySlice<UInt8> {
    do {
      while let line = try reader?.next() {
        if Segment.isEntry(line) { return line }
      }
    } catch is LineReader.Problem {
      // The file is truncated. Any other error comes from the disk, and is not evidence of tampering.
    }
    throw Tampering("\(folder) lacks entry \(index): a sealed file is missing or cut", of: .wormCopy)
  }
}
