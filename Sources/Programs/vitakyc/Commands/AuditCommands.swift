import AuditLog
import Basics
import Compliance
import EventLoop
import ExportFormat
import Exports
import Files
import Glibc
import JSON

extension Command {
  static let auditExport = Command(
    name: "audit export",
    summary: "Write the audit log, a period or a case to a folder that verifies on its own.",
    options: [
      .config, Option(name: "out", value: "DIR", help: "the folder to create", isRequired: true),
      Option(
        name: "from", value: "DATE", help: "the period's first day, as YYYY-MM-DD in the bank's time zone"),
      Option(name: "to", value: "DATE", help: "its last day, which is included"),
      Option(name: "case", value: "ID", help: "one case, with its identity, evidence and consent"),
      Option(
        name: "for-customer", value: nil, help: "with --case: the customer's copy, with nothing internal"),
      Option(
        name: "since", value: "CHECKPOINT_FILE", help: "a checkpoint that the reader will verify against"),
      Option(name: "sealed", value: nil, help: "read the sealed copies alone; the log does not record this"),
      .json,
    ]
  ) { invocation in
    try invocation.requireOneScope()
    let configuration = try invocation.configuration()
    let zone = try configuration.timeZone()
    let period = try invocation.period(in: zone)
    let kept = try invocation.keptCheckpoint()
    let storage = try configuration.openStorage(forCommandOn: invocation.loop)

    let stops = signals(SIGINT, SIGTERM)
    let draft = try Draft(for: invocation.path("out"), isPrivate: invocation.has("case"))
    defer { draft.discard() }
    // The event loop is busy writing the export, so this runs on another thread.
    Task.detached {
      for await _ in stops where draft.discard() {
        printError("vitakyc: interrupted; nothing was exported\n")
        _exit(2)
      }
    }
    let exporter = Exporter(ExportSource(storage), into: draft, zone: zone, since: kept) {
      printError($0 + "\n")
    }
    let summary =
      if let id = invocation["case"] {
        try await exporter.export(case: id, forCustomer: invocation.has("for-customer"))
      } else {
        try await exporter.export(period, fromWORMCopy: invocation.has("sealed"))
      }
    var json = summary.json
    json["folder"] = draft.destination.description.json
    invocation.report(json, or: "Exported \(summary.entries) entries to \(draft.destination).\n\(summary)")
  }

  static let auditVerify = Command(
    name: "audit verify",
    summary: "Check an export's folder, or a receipt. Needs no database, configuration or network.",
    operands: ["DIR|RECEIPT"],
    options: [
      Option(
        name: "key", value: "VERIFIER_KEY", help: "the public key, or a file holding it", isRequired: true),
      Option(
        name: "since", value: "CHECKPOINT_FILE", help: "prove too that the log only grew since this one"),
      .json,
    ]
  ) { invocation in
    let verifier = Verifier(trusting: try invocation.verifierKey())
    let path = Path(invocation.operands[0])
    guard path.exists else { throw Failure("\(path) does not exist") }
    guard path.isFolder || !invocation.has("since") else {
      throw Failure("--since is for an export's folder, and \(path) is a file")
    }
    do {
      var (json, text) =
        try path.isFolder
        ? verifier.outcome(ofExport: path, since: invocation.keptCheckpoint())
        : verifier.outcome(ofReceipt: path)
      json["valid"] = true.json
      invocation.report(json, or: "Verified: \(text)")
    } catch let failure as Failure where failure.kind == .finding {
      invocation.report(["valid": false, "finding": failure.description], or: "NOT verified: \(failure).")
      throw Reported()
    }
  }
}

extension Verifier {
  fileprivate func outcome(ofExport folder: Path, since kept: Checkpoint?) throws -> (JSON, String) {
    let summary = try verify(export: folder, since: kept)
    var json = summary.json
    json["since"] = (kept?.tree.size).json
    let growth = kept.map { "\n  since    the log has only grown since it had \($0.tree.size) entries" } ?? ""
    return (json, "\(summary.entries) entries, and every file is as it was signed.\n\(summary)\(growth)")
  }

  fileprivate func outcome(ofReceipt file: Path) throws -> (JSON, String) {
    let (entry, checkpoint) = try verify(receipt: file)
    let json: JSON = [
      "index": entry.index, "time": entry.time, "type": entry.typeName, "session": entry.session,
      "origin": checkpoint.origin, "tree_size": checkpoint.tree.size,
    ]
    let act = entry.typeName + (entry.session.map { " of \($0)" } ?? "")
    return (json, "\(act) at \(entry.time) is entry \(entry.index) of \(checkpoint.origin).")
  }
}

extension Invocation {
  fileprivate func requireOneScope() throws {
    guard has("from") == has("to") else { throw Failure("a period needs both --from and --to") }
    guard has("case") || !has("for-customer") else { throw Failure("--for-customer needs --case") }
    guard !has("case") || !has("from") else { throw Failure("give either a period or --case, not both") }
    guard !has("case") || !has("sealed") else {
      throw Failure("--sealed cannot export a case, since reading one must be recorded in the log")
    }
  }

  fileprivate func period(in zone: TimeZone) throws -> Period? {
    func date(_ option: String) throws -> CalendarDate? {
      guard let text = self[option] else { return nil }
      guard let date = CalendarDate(text) else {
        throw Failure("--\(option) must be a day of the calendar, written YYYY-MM-DD, such as 2026-01-31")
      }
      return date
    }
    guard let from = try date("from"), let to = try date("to") else { return nil }
    let period = try Period(from: from, to: to, in: zone)
    guard period.start <= .now else {
      throw Failure("the period has not begun: \(from) is to come in \(zone)")
    }
    return period
  }

  fileprivate func keptCheckpoint() throws -> Checkpoint? {
    try self["since"].map { try Checkpoint(keptIn: Path($0)) }
  }

  fileprivate func verifierKey() throws -> VerifierKey {
    guard
      let key = self["key"].flatMap(VerifierKey.init)
        ?? (try? path("key").readText()).flatMap(VerifierKey.init)
    else {
      throw Failure(
        "--key is neither a verifier key, which looks like vitakyc/TENANT+1a2b3c4d+AbC..., nor a file that holds one"
      )
    }
    return key
  }
}
