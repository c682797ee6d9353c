/// The WORM folder cannot be read or written.
package struct ArchiveFault: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}
