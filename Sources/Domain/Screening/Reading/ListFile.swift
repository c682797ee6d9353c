import Basics
import Tables

/// A list as it reaches the bank: the UN's XML, a workbook or CSV. It says how it was read, so that the
/// operator can see that it was read right.
package struct ListFile: Sendable {
  package struct Sheet: Sendable {
    package let name: String?
    package let columns: Columns
  }

  package static let (mostBytes, mostPeople) = (64 << 20, 250_000)

  package private(set) var people: [ListedPerson] = []
  package private(set) var format = "XLSX"
  package private(set) var sheets: [Sheet] = []
  /// What was left out or had to be assumed.
  package private(set) var notes: [String] = []
  /// `un` or `cnlct`, if the content shows that it is that list.
  package private(set) var usualName: String?

  /// Throws `BadFile`. `thisYear` places years of two digits, and no birth is later.
  package init(_ bytes: Bytes, options: ListOptions = ListOptions(), thisYear: Int) throws {
    guard bytes.count <= Self.mostBytes else {
      throw BadFile("it is over \(Self.mostBytes >> 20) MiB", kind: .tooLarge)
    }
    switch try DataFile(bytes) {
    case .xml(let text):
      let list = try UNList(text, thisYear: thisYear)
      (people, usualName) = (list.people, "un")
      format = "UN consolidated list" + (list.generated.map { " of \($0)" } ?? "")
      if list.entities > 0 {
        notes.append("entities left out, as only people are screened: \(list.entities)")
      }
    case .text(let text):
      let values = try SeparatedValues(text.utf8) { Columns($0, named: options.columns).rating }
      format = "CSV, \(text.encoding), \(values.separatorName)"
      try read([values.table], options: options, thisYear: thisYear)
    case .workbook(let tables):
      let wanted = options.sheet.map(ListText.folded)
      let chosen = tables.filter { wanted == nil || $0.name.map(ListText.folded) == wanted }
      guard options.sheet == nil || !chosen.isEmpty else {
        throw BadFile("it has no sheet of the name that was given")
      }
      try read(chosen, options: options, thisYear: thisYear)
    }
  }

  private mutating func read(_ tables: [Table], options: ListOptions, thisYear: Int) throws {
    var problems: [BadFile.Problem] = []
    for table in tables where !table.rows.isEmpty {
      let label = table.name.map { "sheet \"\($0)\": " } ?? ""
      guard !table.isHidden || options.sheet != nil else {
        notes.append(label + "left out, as it is hidden")
        continue
      }
      guard let columns = try Columns(findingIn: table, options: options) else {
        notes.append(label + "left out, as none of its \(table.rows.count) rows has a heading for names")
        continue
      }
      let rowPrefix = sheets.isEmpty ? "" : "\(table.name ?? "") "
      let sheet = SheetPeople(
        table, columns: columns, options: options, thisYear: thisYear, rowPrefix: rowPrefix)
      people += sheet.people
      try Self.requireRoom(for: people.count)
      sheets += sheet.layouts.map { Sheet(name: table.name, columns: $0) }
      notes += sheet.notes.map { label + $0 }
      problems += sheet.problems
      if table.rows.prefix(while: { $0.number < columns.headingRow ?? 0 }).contains(
        where: Self.isNationalTitle)
      {
        usualName = "cnlct"
      }
    }
    guard problems.isEmpty else { throw BadFile(Array(problems.prefix(SheetPeople.mostProblems))) }
    guard !sheets.isEmpty else {
      if tables.first?.rows.prefix(100).contains(where: {
        $0.cells.contains { $0.bytes[...].holds("???".bytes) }
      }) == true {
        throw BadFile("its letters were lost when it was saved; save the original as .xlsx or as CSV UTF-8")
      }
      throw BadFile(
        "none of the first 100 rows has a heading for names, such as Nom, Name or الاسم; add one, or name the columns"
      )
    }
  }

  private static func isNationalTitle(_ row: Table.Row) -> Bool {
    let title = ListText.words(of: String(row.cells.joined(separator: " ").prefix(500))).joined(
      separator: " "
    ).bytes[...]
    return ["cnlct", "liste nationale", "القائمة الوطنية"].contains { title.holds(ListText.folded($0).bytes) }
  }

  static func requireRoom(for count: Int) throws {
    guard count <= mostPeople else {
      throw BadFile("it has over \(mostPeople) people; split it into several lists", kind: .tooLarge)
    }
  }
}
