// Writes exports for inspectors and customers. `Exporter` copies entries and their proof into a `Draft` or a
// `Download`, verifies the copy, and adds a `Report` in French. The format and its verifier are in ExportFormat.
import AuditLog
import Basics
import Compliance
import ExportFormat
import Files
import JSON

/// Writes a folder that anyone can verify with the public key alone.
package struct Exporter {
  let source: ExportSource
  let draft: any ExportFiles
  let zone: TimeZone
  /// An earlier checkpoint that the reader has kept. The export must prove that it extends it.
  let kept: Checkpoint?
  /// Receives messages of progress and warnings.
  let tell: (String) -> Void
  /// Who asked the daemon for it; nil for a command.
  var requester: Actor?

  package init(
    _ source: ExportSource, into draft: any ExportFiles, zone: TimeZone, since kept: Checkpoint?,
    tell: @escaping (String) -> Void
  ) {
    self.source = source
    self.draft = draft
    self.zone = zone
    self.kept = kept
    self.tell = tell
  }

  /// A period, or without one the whole log.
  package func export(_ period: Period?, fromWORMCopy: Bool) async throws -> Summary {
    let scope = period.map(Scope.period) ?? .log
    var recorded: LogView?
    do {
      if !fromWORMCopy { recorded = try await record(scope) }
    } catch let fault as Tampering where requester == nil {
      tell("warning: \(fault)\nwarning: exporting the sealed copies instead; this is not recorded in the log")
    }
    let view = if let recorded { recorded } else { try await source.viewOfWORMCopy() }
    var proof = Proof(scope: scope, isRecorded: recorded != nil, rotations: view.rotations)

    return try await advising(fromDatabase: proof.isRecorded) {
      var range = 0..<view.size
      if let period {
        let first = try await view.firstIndex(after: period.start - .milliseconds(1), from: 0)
        range = try await first..<view.firstIndex(after: period.end, from: first)
        proof.isPartial = range.upperBound == view.size
      }
      let entries = try EntryFiles(in: draft)
      var progress = Progress("copied", total: range.count, tell: tell)
      try await view.source.forEachLine(in: range) { index, line in
        try entries.add(line, at: index)
        progress.advance()
      }
      try entries.finish()
      try await view.surround([range], witnesses: [range.lowerBound - 1, range.upperBound], kept, in: &proof)
      return try finish(proof, of: view)
    }
  }

  func record(_ scope: Scope) async throws -> LogView {
    let entry = EntryDraft(.exported(scope), actor: requester ?? .system)
    return try await source.record(entry, isServing: requester != nil)
  }

  /// Verifies what was copied. Only then is it described, signed and put in place.
  func finish(_ proof: Proof, of view: LogView) throws -> Summary {
    let count = try TreeWalk.check(
      proof, at: draft.path(of:), files: draft.names, view.checkpoint.tree, since: nil)
    let summary = Summary(proof, entries: count, checkpoint: view.checkpoint, signer: view.key)
    try draft.add(ExportFile.checkpoint, view.checkpoint.description.bytes)
    try draft.add(ExportFile.proof, proof.json.pretty.bytes)

    var table = try EntryTable(in: draft, zone: zone)
    var tally = Tally()
    var lines = try NumberedLines(draft.path(of: ExportFile.entries))
    var progress = Progress("listed", total: count, tell: tell)
    while let line = try lines.next() {
      guard let entry = Entry(line: line) else {
        throw Failure.finding("line \(lines.number) is not an entry")
      }
      try table.add(entry)
      tally.add(entry)
      progress.advance()
    }
    try table.finish()
    let report = Report(summary: summary, tally: tally, ties: proof.ties, zone: zone, madeAt: .now)
    try draft.add(ExportFile.report, report.pdf())

    let manifest = try Manifest(of: draft.names, at: draft.path(of:))
    try draft.add(ExportFile.manifest, view.sign(manifest.text).description.bytes)
    try draft.publish()
    return summary
  }

  /// Says what to do when what was read does not verify.
  func advising<Value>(fromDatabase: Bool, _ work: () async throws -> Value) async throws -> Value {
    do {
      return try await work()
    } catch let fault where fault is Tampering || (fault as? Failure)?.kind == .finding {
      let (source, advice) =
        fromDatabase
        ? ("database", "; \"audit export --sealed\" gives the log or a period from the sealed copies")
        : ("sealed folder", "")
      throw Failure.finding(
        "nothing was exported, as the \(source) does not hold what was signed: \(fault). "
          + "\"vitakyc audit check\" finds the fault\(advice)")
    }
  }
}

/// `entries.jsonl`, and the fingerprints beside it.
struct EntryFiles {
  private let entries: FileWriter
  private let fingerprints: FileWriter

  init(in draft: any ExportFiles) throws {
    entries = try draft.open(ExportFile.entries)
    fingerprints = try draft.open(ExportFile.fingerprints)
  }

  func add(_ line: Bytes, at index: Int) throws {
    try entries.write(line + [.newline])
    try fingerprints.write(Fingerprint(index: index, line: line[...]).line)
  }

  func finish() throws {
    try entries.sync()
    try fingerprints.sync()
  }
}
