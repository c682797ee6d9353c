import AuditLog
import Basics
import Crypto
import EventLoop
import Files
import Glibc

/// An export as it arrived. Anything in it may be something other than its name says.
struct ReceivedFolder {
  private let root: Path

  init(_ path: Path) throws {
    // A folder that cannot be read is no finding about the files in it.
    _ = try path.children()
    root = path.resolved ?? path
  }

  /// A small file with its line ends put right, so that a copy damaged in transit can be told so.
  func text(_ name: String) throws -> Bytes {
    if let problem = absence(of: name) { throw Failure.finding(problem) }
    guard let text = String(savedFile: try (root / name).read(limit: 64 << 20)) else {
      throw Failure.finding("\(name) is no longer text")
    }
    return text.bytes
  }

  /// Compares the files with the manifest while `walk` goes through the entries. What the walk finds counts only if
  /// the files are intact, and it starts early only on a proof that is. Such a proof and the signed root leave one
  /// possible `entries.jsonl`, so that file is hashed again only to say what is wrong with it.
  func compare(with manifest: Manifest, meanwhile walk: () throws -> Int) throws -> Int {
    guard absence(of: ExportFile.entries) == nil,
      try (root / ExportFile.proof).sha256() == manifest.digests[ExportFile.proof],
      !manifest.names.contains(where: { $0.hasPrefix(ExportFile.caseFolder) })
    else {
      try compare(with: manifest)
      return try walk()
    }
    let others = Background { Result { try compare(with: manifest, sparing: ExportFile.entries) } }
    do {
      let count = try walk()
      try others.wait().get()
      return count
    } catch {
      try compare(with: manifest)
      throw error
    }
  }

  /// Throws one finding for all the files that are missing, changed or unlisted.
  private func compare(with manifest: Manifest, sparing proved: String? = nil) throws {
    var (problems, converted) = ([String](), [String]())
    if try text(ExportFile.manifest) != (root / ExportFile.manifest).read(limit: 64 << 20) {
      converted.append(ExportFile.manifest)
    }
    for name in manifest.names {
      let (file, digest) = (root / name, manifest.digests[name]!)
      if let problem = absence(of: name) {
        problems.append(problem)
      } else if name != proved, try file.sha256() != digest {
        if try LineEnds.canRestore(file, to: digest) {
          converted.append(name)
        } else {
          problems.append(try place(ofChangeIn: name, manifest) ?? "\(name) was changed after it was signed")
        }
      }
    }
    problems += Set([ExportFile.entries, ExportFile.checkpoint, ExportFile.proof]).subtracting(manifest.names)
      .sorted().map { "\($0) is not in the manifest" }
    problems += try strangers(under: "", known: manifest.names + [ExportFile.manifest]).prefix(10)
      .map { "\($0.quoted) was added: it is not in the manifest" }
    if !converted.isEmpty {
      problems.append(
        "only the line ends or the byte order mark of \(converted.joined(separator: ", ")) were changed, as a "
          + "transfer in text mode or an editor does; copy the export again in binary mode, or in a zip archive"
      )
    }
    guard problems.isEmpty else { throw Failure.finding(problems.joined(separator: "; ")) }
  }

  /// A link could lead out of the folder, and a device or a pipe might never end.
  private func absence(of name: String) -> String? {
    let file = root / name
    guard let status = file.status else { return "\(name) is missing" }
    return status.st_mode & S_IFMT == S_IFREG && file.resolved == file ? nil : "\(name) is not a plain file"
  }

  private func place(ofChangeIn name: String, _ manifest: Manifest) throws -> String? {
    let fingerprints = root / ExportFile.fingerprints
    guard name == ExportFile.entries, absence(of: ExportFile.fingerprints) == nil,
      try fingerprints.sha256() == manifest.digests[ExportFile.fingerprints]
    else { return nil }
    return try DamagedEntries(file: root / name, fingerprints: fingerprints).firstDamage()
  }

  private func strangers(under prefix: String, known: [String]) throws -> [String] {
    try (root / prefix).children().flatMap { child -> [String] in
      let name = prefix + child
      if known.contains(name) { return [] }
      if known.contains(where: { $0.hasPrefix(name + "/") }), (root / name).isFolder {
        return try strangers(under: name + "/", known: known)
      }
      return Self.isLitter(child) && !(root / name).isFolder ? [] : [name]
    }
  }

  /// What a file manager or an office suite leaves beside the files that it has shown.
  private static func isLitter(_ name: String) -> Bool {
    [".ds_store", "thumbs.db", "desktop.ini", ".directory"].contains(name.lowercased())
      || ["._", "~$", ".~lock."].contains(where: name.hasPrefix)
  }
}
