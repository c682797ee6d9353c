import Basics
import Onboarding
import Postgres

/// Which cases to list. A nil member lets every case through.
package struct CaseFilter: Sendable {
  package var status: Session.Status?
  package var productCode: String?
  package var riskLevel: Risk.Level?
  package var awaitsConfirmation: Bool?
  package var submittedFrom: Timestamp?
  package var submittedBefore: Timestamp?
  package var documentNumber: String?

  package init() {}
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

extension Sessions {
  /// A forged row comes as its fault, so that it cannot hide the others.
  func examine(_ row: SessionRow) throws -> Result<StoredSession, Tampering> {
    do { return .success(try StoredSession(row, keys: keys)) } catch let fault as Tampering {
      return .failure(fault)
    }
  }

  /// Submitted sessions, oldest first.
  package func cases(_ filter: CaseFilter, after cursor: CaseCursor?, limit: Int) async throws
    -> (cases: [Result<StoredSession, Tampering>], next: CaseCursor?)
  {
    let start = cursor ?? CaseCursor(submittedAt: Timestamp(seconds: 0), id: "")
    let mark = filter.documentNumber.map { Mark(.document, $0) }
    let conditions: [SQL?] = [
      filter.status.map { "status = \($0.rawValue)" }, filter.productCode.map { "product_code = \($0)" },
      filter.riskLevel.map { "risk_level = \($0.rawValue)" },
      filter.awaitsConfirmation.map { $0 ? "awaits_confirmation" : "NOT awaits_confirmation" },
      filter.submittedFrom.map { "submitted_at >= \($0)" },
      filter.submittedBefore.map { "submitted_at < \($0)" },
      mark.map {
        "id = ANY (ARRAY (SELECT session FROM vitakyc.marks WHERE digest = \(keys.digest(of: $0))))"
      },
    ]
    let rows = try await pool.run(
      """
      SELECT \(SessionRow.columns) FROM vitakyc.sessions
      WHERE submitted_at IS NOT NULL AND (submitted_at, id) > (\(start.submittedAt), \(start.id))
        \(conditions.compactMap { $0 }.reduce("") { "\($0) AND \($1)" } as SQL)
      ORDER BY submitted_at, id LIMIT \(limit + 1)
      """
    ).map(SessionRow.init)
    let cases = try rows.prefix(limit).map(examine).filter { found in
      // A number that was corrected since leaves its mark behind.
      guard let mark, case .success(let stored) = found else { return true }
      return stored.session.marks.contains(mark)
    }
    guard rows.count > limit, let time = rows[limit - 1].submittedAt else { return (cases, nil) }
    return (cases, CaseCursor(submittedAt: time, id: rows[limit - 1].id))
  }
}
