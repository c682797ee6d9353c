import CUTF8Proc

extension String {
  private static let longestRunOfMarks = 30
  private static let graphemeJoiner: Unicode.Scalar = "\u{34F}"

  /// The text with an invisible joiner after every 30 combining marks in a row, as in the Stream-Safe Text Format
  /// of Unicode's UAX #15. No language writes that many, so real text is unchanged.
  ///
  /// Normalising a string sorts each run of marks in quadratic time, and Swift normalises to compare or to hash.
  /// So all text from outside goes through here as it becomes a `String`.
  package var streamSafe: String {
    guard utf8.count > 2 * Self.longestRunOfMarks, !utf8Span.isKnownASCII else { return self }
    var safe = Bytes()
    safe.reserveCapacity(utf8.count)
    var run = 0
    for scalar in unicodeScalars {
      run = Self.continuesRun(scalar) ? run + 1 : 0
      if run > Self.longestRunOfMarks {
        UTF8.encode(Self.graphemeJoiner) { safe.append($0) }
        run = 1
      }
      UTF8.encode(scalar) { safe.append($0) }
    }
    return safe.count == utf8.count ? self : safe.text
  }

  private static func continuesRun(_ scalar: Unicode.Scalar) -> Bool {
    guard scalar.value >= 0x300, scalar != graphemeJoiner else { return false }
    let category = utf8proc_category(Int32(scalar.value))
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC
  }
}
