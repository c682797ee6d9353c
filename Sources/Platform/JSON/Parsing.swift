import Basics
import CBoostJSON
import Glibc

extension JSON {
  /// Why a text is not JSON. It never quotes the text, which may be personal.
  package struct SyntaxError: Error, CustomStringConvertible {
    package let description: String
    package var isTooDeep = false
  }

  /// Reads strict JSON: valid UTF-8, no NUL, no repeated key and nothing after the value.
  package init(parsing bytes: some Collection<UInt8>, maximumDepth: Int = 32) throws(SyntaxError) {
    try self.init(Bytes(bytes), maximumDepth: maximumDepth, isReceived: false)
  }

  /// The same for what a caller sent, whose strings are made `streamSafe`. Take its `Census` first.
  package init(received bytes: some Collection<UInt8>, maximumDepth: Int = 32) throws(SyntaxError) {
    try self.init(Bytes(bytes), maximumDepth: maximumDepth, isReceived: true)
  }

  private init(_ bytes: Bytes, maximumDepth: Int, isReceived: Bool) throws(SyntaxError) {
    guard !bytes.isEmpty else { throw SyntaxError(description: "it is empty") }
    // This names the cause in a UTF-16 file, where the parser would stop at something else.
    guard memchr(bytes, 0, bytes.count) == nil else { throw SyntaxError(description: TreeBuilder.holdsNUL) }
    var builder = TreeBuilder(isReceived: isReceived)
    var read = 0
    let listener: JSONListener = {
      $0!.assumingMemoryBound(to: TreeBuilder.self).pointee.take($1, text: $2, number: Int($3))
    }
    let ending = withUnsafeMutablePointer(to: &builder) {
      json_parse(bytes, bytes.count, maximumDepth, listener, $0, &read)
    }
    if ending == .complete {
      self = builder.root
      return
    }
    if ending == .tooDeep { throw SyntaxError(description: "it is nested too deeply", isTooDeep: true) }
    var cause =
      switch ending {
      case .stopped: builder.refusal
      case .tooSoon: "it ends too soon"
      case .trailingText: "something follows the value"
      case .hugeExponent: "an exponent is too large"
      default: "its syntax is wrong"
      }
    // The parser has no word of its own for another encoding.
    do { _ = try UTF8Span(validating: bytes.span) } catch {
      cause = "it is not UTF-8"
      read = error.byteOffsets.lowerBound
    }
    throw SyntaxError(description: "\(cause) at \(Self.place(after: bytes[..<read]))")
  }

  /// Where the next character is, as an editor counts.
  private static func place(after text: ArraySlice<UInt8>) -> String {
    let line = text.count { $0 == .newline } + 1
    let lineStart = text.lastIndex(of: .newline).map { $0 + 1 } ?? 0
    let column = text[lineStart...].count { !UTF8.isContinuation($0) } + 1
    return "line \(line), column \(column)"
  }

  /// A whole number only while a `Double` holds it exactly.
  package init(number: Double) {
    self =
      if number.magnitude < 0x1p53, let whole = Int(exactly: number) { .integer(whole) } else {
        .real(number)
      }
  }
}
