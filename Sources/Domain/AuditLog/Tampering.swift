/// Stored data is not what the appliance stored.
package struct Tampering: Error, CustomStringConvertible {
  package let description: String
  /// The session at fault; nil when it is the log itself, or a list.
  package let session: String?
  /// The log goes on, and only what needs that list stops.
  package var isOfList = false

  package init(_ description: String, session: String? = nil) {
    (self.description, self.session) = (description, session)
  }
}
