/// Why a file that was read well is still not put in force.
package enum ListImportRefusal: Error, Equatable {
  /// A file cut short, a filtered sheet, a bulletin of changes or another list's file would do this.
  case shrinks(losing: Int, of: Int)
  case empty
  case tooManyLists
  /// The list in force is not the one that the caller previewed against.
  case superseded
}

extension WatchList {
  /// Bounded because each audit entry about a list names all the others.
  package static let mostInForce = 32
}
