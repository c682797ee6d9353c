/// The store will not or cannot serve just now. The reason is for the operator; a caller gets 503.
package struct Unavailable: Error, CustomStringConvertible {
  package let description: String

  init(_ description: String) { self.description = description }
}

/// Stored data is not what the appliance stored.
package struct Tampering: Error, CustomStringConvertible {
  package let description: String
  /// The session at fault; nil when it is the log itself, or a list.
  package let session: String?
  /// The log goes on, and only what needs that list stops.
  var isOfList = false

  init(_ description: String, session: String? = nil) {
    (self.description, self.session) = (description, session)
  }
}

struct ClockSkew: Error, CustomStringConvertible {
  let description = "this machine's clock is over 60 s from the database's, so nothing is written; fix NTP"
}

/// The sealed folder cannot be read or written.
struct SealingFault: Error, CustomStringConvertible {
  let description: String

  init(_ description: String) { self.description = description }
}
