import Basics
import JSON
import Onboarding
import Screening

extension Command {
  static let listsScreen = Command(
    name: "lists screen",
    summary: "Try a name against the lists in force. A hit is a finding; nothing is logged.",
    operands: ["NAME"],
    options: [
      .config, Option(name: "born", value: "YYYY-MM-DD", help: "the date of birth"),
      Option(name: "document", value: "NUMBER", help: "a CIN, or another document's number"), .json,
    ]
  ) { invocation in
    let subject = try invocation.subject()
    let storage = try invocation.configuration().openStorage(forCommandOn: invocation.loop)
    let (listChange, lists) = try await storage.checkedLists().inForce()
    guard !lists.isEmpty else { throw Failure("no list is in force; run \"vitakyc lists import\"") }
    let hits = Screener(lists).hits(for: subject)
    let shown = hits.prefix(20)
    let names = lists.map(\.name)
    let rows = shown.map { ("\($0.list) \($0.person.reference)", $0.summary) }
    invocation.report(
      ["edition": listChange, "lists": names, "count": hits.count, "hits": shown.map(\.details)],
      or: table(rows) + "Hits in \(names.joined(separator: ", ")): \(hits.count).")
    if !hits.isEmpty { throw Reported() }
  }
}

extension Invocation {
  fileprivate func subject() throws -> Subject {
    guard (1...600).contains(operands[0].trimmed.utf8.count) else {
      throw Failure("NAME must be 1 to 600 bytes")
    }
    let birth = self["born"].map { CalendarDate($0) }
    if case .some(nil) = birth { throw Failure("--born must be a date, as YYYY-MM-DD") }
    let number = try self["document"].map { text in
      guard let number = try? TypedText.documentNumber(text, of: nil) else {
        throw Failure("--document must be 4 to 24 Latin letters and digits")
      }
      return number
    }
    return Subject(
      names: LatinName.spellings(given: operands[0].trimmed, family: ""), birthDate: birth ?? nil,
      documentNumber: number,
      documentIsCIN: number.map { $0.count == 8 && $0.utf8.allSatisfy(\.isDigit) } ?? false)
  }
}

extension Hit {
  fileprivate var summary: String {
    let name = explanation?.listed ?? person.names[0]
    let context = [
      explanation == nil ? "name different" : nil, birth == .unknown ? nil : "birth date \(birth.rawValue)",
      document == .unknown ? nil : "document \(document.rawValue)",
    ]
    return (["\(name): \(isStrong ? "strong" : "possible"), score \(score)"] + context.compactMap { $0 })
      .joined(separator: ", ")
  }
}
