import AuditLog
import Basics
import Export
import Files
import JSON

extension Command {
  static let auditExport = Command(
    name: "audit export", summary: "Write the audit log to a folder that verifies on its own.",
    options: [
      .config, Option(name: "out", value: "DIR", help: "the folder to create", isRequired: true), .json,
    ]
  ) { invocation in
    let (store, folder) = (
      try invocation.configuration().openStore(on: [invocation.loop]), invocation.path("out")
    )
    let size = try await Exporter(store).export(to: folder).tree.size
    invocation.report(
      ["folder": folder.description, "entries": size], or: "Exported \(size) entries to \(folder).")
  }

  static let auditVerify = Command(
    name: "audit verify", summary: "Check an export. Needs no database, configuration or network.",
    operands: ["DIR"],
    options: [Option(name: "key", value: "VERIFIER_KEY", help: "the public key", isRequired: true), .json]
  ) { invocation in
    guard let key = invocation["key"].flatMap(VerifierKey.init) else {
      throw Failure("--key is not a verifier key, which looks like vitakyc/TENANT+1a2b3c4d+AbC...")
    }
    do {
      let size = try verifyExport(in: Path(invocation.operands[0]), key: key).tree.size
      invocation.report(
        ["valid": true, "entries": size], or: "Verified: \(size) entries, signed by \(key.name).")
    } catch let failure as Failure where failure.kind == .finding {
      invocation.report(["valid": false, "finding": failure.description], or: "NOT verified: \(failure).")
      throw Reported()
    }
  }
}
