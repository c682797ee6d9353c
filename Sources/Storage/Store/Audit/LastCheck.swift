import Basics
import Crypto
import EventLoop
import Files
import JSON
import Postgres

extension CheckReport {
  package func json(findings most: Int = .max) -> JSON {
    let findings: [JSON] = findings.prefix(most).map {
      ["check": $0.part.rawValue, "finding": $0.description, "entry": $0.entry, "case": $0.session]
    }
    return [
      "valid": findingCount == 0,
      "checks": JSON.object(Part.allCases.map { JSON.Member($0.rawValue, result(of: $0).json) }),
      "entries": entries, "sealed_entries": sealedEntries, "sessions": sessions, "files": files,
      "files_read": filesRead,
      "list_versions": listVersions, "finding_count": findingCount, "findings": findings,
    ]
  }
}

/// The outcome of the latest `audit check`. It is kept beside the log, since a check must work when the log is
/// stopped. Whoever runs the database cannot write one, but could remove it or put an older one back, so the
/// appliance that made the check also keeps it in its index folder.
extension Store {
  package func keep(_ report: CheckReport) async throws {
    var outcome = report.json(findings: 20)
    outcome["at"] = Timestamp.now.json
    // The folder is the daemon's to create, and may not be this user's to write.
    try? lastCheckFile?.replace(with: outcome.bytes)
    try await lanes[0].entries.pool.run(
      """
      INSERT INTO vitakyc.last_check (outcome, mac) VALUES (\(outcome.bytes), \(mac(of: outcome.bytes).bytes))
      ON CONFLICT (only_row) DO UPDATE SET outcome = excluded.outcome, mac = excluded.mac
      """)
  }

  package func lastCheck(on lane: Lane) async throws -> JSON? {
    let own = try await offLoop { try? self.lastCheckFile.map { try JSON(parsing: $0.read()) } }
    let outcomes = [own, try await sharedLastCheck(on: lane)].compactMap { $0 }
    return outcomes.max { $0["at"].string ?? "" < $1["at"].string ?? "" }
  }

  private var lastCheckFile: Path? { index.folder.map { $0 / "last-check.json" } }

  private func sharedLastCheck(on lane: Lane) async throws -> JSON? {
    guard
      let row = try await lane.entries.pool.run("SELECT outcome, mac FROM vitakyc.last_check WHERE only_row")
        .first
    else { return nil }
    let outcome: Bytes = try row[0]
    guard try Digest(bytes: row[1] as Bytes) == mac(of: outcome) else {
      throw Tampering("the outcome of the last check is not the one that the check wrote")
    }
    return try JSON(parsing: outcome)
  }

  /// The log's size, how much of it this appliance has sealed, and its key.
  package func standing() async throws -> JSON {
    let head = try await log.inspect()
    return [
      "entries": head.size, "sealed_entries": min(head.size, sealer.checkpoint?.tree.size ?? 0),
      "last_entry_at": head.lastTime, "audit_key": head.signer.verifier.description,
    ]
  }

  private func mac(of outcome: Bytes) -> Digest { keys.integrity.mac(Framed("last check").adding(outcome)) }
}
