import Basics

/// A command's words. Each is taken once, and `finish` refuses what is left.
final class Arguments {
  private static let flags = ["json", "mrz", "card", "help", "version"]

  private var operands: [String] = []
  private var options: [String: String] = [:]

  init(_ words: ArraySlice<String>) throws {
    var rest = words
    while let word = rest.popFirst() {
      guard word.hasPrefix("--") else {
        operands.append(word)
        continue
      }
      let parts = word.dropFirst(2).split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
      let name = String(parts[0])
      let attached = parts.dropFirst().first.map { String($0) }
      let value = attached ?? (Self.flags.contains(name) ? "yes" : rest.popFirst())
      guard let value, !value.isEmpty else { throw Failure("--\(name) needs a value") }
      options[name] = value
    }
  }

  func operand(_ name: String) throws -> String {
    guard !operands.isEmpty else { throw Failure("\(name) is missing; see --help") }
    return operands.removeFirst()
  }

  func text(_ name: String) -> String? { options.removeValue(forKey: name) }

  func flag(_ name: String) -> Bool { text(name) != nil }

  func number<Number: LosslessStringConvertible>(_ name: String, in range: ClosedRange<Number>) throws
    -> Number?
  {
    try text(name).map { given in
      guard let number = Number(given), range.contains(number) else {
        throw Failure("--\(name) must be a number from \(range.lowerBound) to \(range.upperBound)")
      }
      return number
    }
  }

  func finish() throws {
    if let name = options.keys.min() { throw Failure("--\(name) is not an option of this command") }
    if let operand = operands.first { throw Failure("\(operand) was not expected; see --help") }
  }
}
