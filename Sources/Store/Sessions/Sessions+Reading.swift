import Basics
import Crypto
import JSON
import Onboarding
import Postgres

/// What hangs from a session, and lists of sessions.
extension Sessions {
  /// What a step recorded; nil if it is not recorded.
  package func content(of name: StepName, in stored: StoredSession) async throws -> JSON? {
    try await rawContent(of: name, in: stored).map { try JSON(parsing: $0) }
  }

  /// The bytes that the step's audit entry vouches for.
  func rawContent(of name: StepName, in stored: StoredSession) async throws -> Bytes? {
    guard let step = stored.session.step(name) else { return nil }
    // The session comes along in the same snapshot, to tell a step just replaced from one tampered with.
    let rows = try await pool.run(
      """
      SELECT \(SessionRow.columns), (
        SELECT content FROM vitakyc.steps
        WHERE session = sessions.id AND name = \(name.rawValue) AND round = \(step.round))
      FROM vitakyc.sessions WHERE id = \(stored.id)
      """)
    let sealed: Bytes? = try rows.first?[SessionRow.columnCount] ?? nil
    let content = sealed.flatMap { stored.key.open($0, at: .step(name, round: step.round)) }
    if let content, Digest.sha256(content) == step.contentHash { return content }
    if let current = try rows.first.map({ try StoredSession(SessionRow($0), keys: keys) }),
      current.session.version > stored.session.version
    {
      return try await rawContent(of: name, in: current)
    }
    throw Tampering(
      "the \(name.rawValue) step of session \(stored.id) is not what was recorded", session: stored.id)
  }

  /// Submitted sessions, oldest first. A forged row comes as its fault, so that it cannot hide the others.
  package func cases(status: Session.Status?, after cursor: CaseCursor?, limit: Int) async throws
    -> (cases: [Result<Session, Tampering>], next: CaseCursor?)
  {
    let start = cursor ?? CaseCursor(submittedAt: Timestamp(seconds: 0), id: "")
    let rows = try await pool.run(
      """
      SELECT \(SessionRow.columns) FROM vitakyc.sessions
      WHERE submitted_at IS NOT NULL AND (submitted_at, id) > (\(start.submittedAt), \(start.id))
        \(status.map { "AND status = \($0.rawValue)" } as SQL?)
      ORDER BY submitted_at, id LIMIT \(limit + 1)
      """
    ).map(SessionRow.init)
    let cases: [Result<Session, Tampering>] = try rows.prefix(limit).map { row in
      do { return .success(try StoredSession(row, keys: keys).session) } catch let fault as Tampering {
        return .failure(fault)
      }
    }
    guard rows.count > limit, let time = rows[limit - 1].submittedAt else { return (cases, nil) }
    return (cases, CaseCursor(submittedAt: time, id: rows[limit - 1].id))
  }
}

/// A place in the list of cases.
package struct CaseCursor: Sendable, CustomStringConvertible {
  let submittedAt: Timestamp
  let id: String

  package var description: String { "\(submittedAt.milliseconds).\(id)" }
}

extension CaseCursor {
  package init?(_ text: String) {
    let parts = text.split(separator: ".")
    guard parts.count == 2, parts[0].count <= 14, let time = Int(digits: parts[0]),
      String(parts[1]).isIdentifier()
    else { return nil }
    self.init(submittedAt: Timestamp(milliseconds: time), id: String(parts[1]))
  }
}
