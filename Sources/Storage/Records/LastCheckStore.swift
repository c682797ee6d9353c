import AuditLog
import Basics
import Crypto
import JSON
import Keys
import Postgres

/// The outcome of the latest `audit check` by any appliance. It is not in the log, since a check must work when
/// the log is halted. Its MAC keeps the DBA from forging one.
package struct LastCheckStore: Sendable {
  package let pool: Pool
  package let keys: Keyring

  package func save(_ outcome: Bytes) async throws {
    try await pool.run(
      """
      INSERT INTO vitakyc.last_check (outcome, mac) VALUES (\(outcome), \(mac(of: outcome).bytes))
      ON CONFLICT (only_row) DO UPDATE SET outcome = excluded.outcome, mac = excluded.mac
      """)
  }

  package func read() async throws -> JSON? {
    guard let row = try await pool.run("SELECT outcome, mac FROM vitakyc.last_check WHERE only_row").first
    else {
      return nil
    }
    let outcome: Bytes = try row[0]
    guard try Digest(bytes: row[1] as Bytes) == mac(of: outcome) else {
      throw Tampering("the outcome of the last check is not the one that the check wrote", of: .checkOutcome)
    }
    return try JSON(parsing: outcome)
  }

  private func mac(of outcome: Bytes) -> Digest { keys.integrity.mac(Framed("last check").adding(outcome)) }
}
