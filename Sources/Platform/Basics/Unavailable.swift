/// The service will not or cannot serve just now. The reason is for the operator; a caller gets 503.
package struct Unavailable: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}
