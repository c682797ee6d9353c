import Glibc

/// Something that the operator must be told, in a sentence that names the cause and, if known, the fix.
package struct Failure: Error, CustomStringConvertible, Equatable {
  package enum Kind: Sendable {
    /// The command ran and found tampering, a failed check or a refused input.
    case finding
    case couldNotRun
  }

  package let kind: Kind
  package let description: String

  package init(_ description: String, kind: Kind = .couldNotRun) {
    self.description = description
    self.kind = kind
  }

  package static func finding(_ description: String) -> Failure { Failure(description, kind: .finding) }

  /// The failure of the system call that has just returned.
  package static func system(_ action: @autoclosure () -> String, code: Int32 = errno) -> Failure {
    Failure("cannot \(action()): \(String(cString: strerror(code)))")
  }
}
