import Basics
import JSON

/// What somebody looks for. Eight digits are a card's number and a phone's too, so it can be read in several ways.
package struct CaseQuery: Sendable {
  /// A case is found if it has all the marks of any one of these.
  package private(set) var readings: Set<Set<IndexTerm>> = []
  package private(set) var id: String?

  package init(documentNumber: JSON) throws {
    readings = [[IndexTerm(.document, try TypedText.documentNumber(documentNumber.asString(), of: nil))]]
  }

  package init(typed: JSON) throws {
    let text = try TypedText.line(typed, limit: 200).orInvalid("must not be empty")
    id = text.isIdentifier() ? text : nil
    if let phone = try? TypedText.phone(text) { readings.insert([IndexTerm(.phone, phone)]) }
    if let number = Self.document(text) { readings.insert([number]) }

    var (marks, name) = (Set<IndexTerm>(), "")
    for word in text.split(separator: " ").map(String.init) {
      guard word.contains(where: \.isNumber) else {
        name += " \(word)"
        continue
      }
      guard let mark = Self.birth(word) ?? Self.document(word) else { return }
      marks.insert(mark)
    }
    marks.formUnion(NameWords.of(name).prefix(8).map { IndexTerm(.name, $0) })
    if !marks.isEmpty { readings.insert(marks) }
  }

  /// A name or a number that was corrected since leaves its digest behind, so the session has the last word.
  package func finds(_ session: Session) -> Bool {
    let held = (session.holder?.marks ?? []).union(session.marks)
    return session.id == id || readings.contains { $0.isSubset(of: held) }
  }

  private static func document(_ text: String) -> IndexTerm? {
    (try? TypedText.documentNumber(text, of: nil)).map { IndexTerm(.document, $0) }
  }

  /// The year comes first or last, and the month is in the middle.
  private static func birth(_ word: String) -> IndexTerm? {
    let parts = TypedText.code(word).split { "-/.".contains($0) }
    guard parts.count == 3, case let numbers = parts.compactMap({ Int(digits: $0) }), numbers.count == 3
    else { return nil }
    let (year, day) = parts[0].count == 4 ? (numbers[0], numbers[2]) : (numbers[2], numbers[0])
    return CalendarDate(year: year, month: numbers[1], day: day).map { IndexTerm(.birth, $0.description) }
  }
}
