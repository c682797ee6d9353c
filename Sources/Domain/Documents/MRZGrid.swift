import Basics

/// What ICAO 9303 allows at each position of an MRZ, with its lines put end to end. A reader of pictures uses it
/// to choose between characters that look alike.
package struct MRZGrid {
  private enum Field {
    case kind, unguarded, country, name, sex
    // These are under a check digit, or are one.
    case number, digits, lastDigit, optionalData
  }

  private static let letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ".bytes
  private static let digits = "0123456789".bytes
  private var fields: [Field]

  /// How many lines of this length make an MRZ; nil if none do.
  package static func lineCount(ofLength length: Int) -> Int? { [30: 3, 36: 2, 44: 2][length] }

  /// Only the number of characters and the first of them matter. Nil if no MRZ has that many.
  package init?(like text: Bytes) {
    guard let layout = MRZLayout(of: text) else { return nil }
    fields = Array(repeating: .unguarded, count: text.count)
    func mark(_ field: Field, from start: Int, count: Int) {
      fields.replaceSubrange(start..<start + count, with: repeatElement(field, count: count))
    }
    // What the last check digit covers is optional data, unless it is one of the fields that follow.
    for range in layout.composite { mark(.optionalData, from: range.lowerBound, count: range.count) }
    if let last = layout.composite.last { mark(.lastDigit, from: last.upperBound, count: 1) }
    if layout.format == .td3 { mark(.digits, from: layout.optional.upperBound, count: 1) }
    mark(.kind, from: 0, count: 1)
    mark(.country, from: 2, count: 3)
    mark(.country, from: layout.nationality, count: 3)
    mark(.name, from: layout.name.lowerBound, count: layout.name.count)
    mark(.number, from: layout.number, count: 9)
    mark(.digits, from: layout.number + 9, count: 1)
    mark(.digits, from: layout.birth, count: 7)
    mark(.sex, from: layout.birth + 7, count: 1)
    mark(.digits, from: layout.expiry, count: 7)
  }

  package func characters(allowedAt position: Int) -> Bytes {
    switch fields[position] {
    case .kind: Self.letters
    case .country, .name: Self.letters + [.filler]
    case .sex: "FMX<".bytes
    case .digits: Self.digits + [.filler]
    case .lastDigit: Self.digits
    case .unguarded, .number, .optionalData: Self.digits + Self.letters + [.filler]
    }
  }

  /// Whether a check digit covers the position, or stands there.
  package func isGuarded(_ position: Int) -> Bool {
    [.number, .digits, .lastDigit, .optionalData].contains(fields[position])
  }

  /// Whether the position is among the fillers that end a name or optional data. Nil is a character in doubt.
  package func isPadding(_ position: Int, in text: [UInt8?]) -> Bool {
    let field = fields[position]
    guard field == .name || field == .optionalData else { return false }
    let rest = text.indices[position...].prefix { fields[$0] == field }.map { text[$0] }
    guard rest.allSatisfy({ $0 ?? .filler == .filler }) else { return false }
    // Some issuers put a digit of their own at the very end of the optional data.
    guard field == .name || rest.last == .filler else { return false }
    let before = (0..<position).reversed().prefix { fields[$0] == field && text[$0] ?? .filler == .filler }
    return before.split { text[$0] == nil }.contains { $0.count >= 3 }
  }
}
