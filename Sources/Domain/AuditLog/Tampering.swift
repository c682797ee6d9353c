/// Stored data is not what the appliance stored. The description is for the operator, and holds no personal data.
package struct Tampering: Error, CustomStringConvertible {
  /// What was altered, which decides how much must stop.
  package enum Kind: Sendable, Equatable {
    /// The log or its signed head, in the database.
    case log
    /// A file of the log's WORM copy.
    case wormCopy
    /// A session's row, step or upload. Every other session is still served.
    case session(String)
    /// A screening list. Only what needs that list stops.
    case list
    /// The stored outcome of the last `audit check`.
    case checkOutcome
  }

  package let description: String
  package let kind: Kind

  package init(_ description: String, of kind: Kind = .log) {
    self.description = description
    self.kind = kind
  }

  package init(_ description: String, session: String) { self.init(description, of: .session(session)) }

  package var session: String? { if case .session(let id) = kind { id } else { nil } }

  /// Whether the fault is in one session or list, and casts no doubt on the log.
  package var isIsolated: Bool {
    switch kind {
    case .session, .list: true
    case .log, .wormCopy, .checkOutcome: false
    }
  }
}
