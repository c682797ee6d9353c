/// Why a file is refused. It says where and why, and never quotes the file, which may be personal.
package struct BadFile: Error, CustomStringConvertible {
  package enum Kind: Sendable {
    case invalid, unsupported, tooLarge
  }

  package struct Problem: Sendable {
    /// Such as `row 12, column C`; nil when it is the whole file.
    package let place: String?
    package let cause: String

    package init(_ cause: String, at place: String?) { (self.place, self.cause) = (place, cause) }
  }

  package let kind: Kind
  package let problems: [Problem]

  package init(_ cause: String, at place: String? = nil, kind: Kind = .invalid) {
    (self.kind, problems) = (kind, [Problem(cause, at: place)])
  }

  package init(_ problems: [Problem]) { (kind, self.problems) = (.invalid, problems) }

  package var description: String {
    problems.map { problem in problem.place.map { "\($0): \(problem.cause)" } ?? problem.cause }
      .joined(separator: "\n")
  }
}
