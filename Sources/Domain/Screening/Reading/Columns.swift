import Basics
import Tables

/// The role of each column of a sheet, found from its headings.
package struct Columns: Sendable {
  /// Headings are looked for in this many rows.
  package static let rowsSearched = 100

  /// The row of the headings; nil if the sheet has none.
  package let headingRow: Int?
  private(set) var headings: [String]
  private(set) var roles: [ColumnRole]
  /// How many fields the row of headings has, in a text file.
  let fieldCount: Int?
  /// How many headings were recognised; 0 unless one of them is for names.
  private(set) var rating = 0

  /// A heading such as "Date" may be completed by one `above` it, merged over several columns.
  init(_ row: Table.Row, above: Table.Row? = nil, named: [ListOptions.Column]) {
    var headings = row.cells.map { ListText.tidy($0) }
    let read = headings.map(Heading.init)
    var found = read.map(\.role)
    for column in found.indices where found[column] == nil && !headings[column].isEmpty {
      guard let group = above?.cells.prefix(column + 1).last(where: { !$0.isEmpty }),
        case let whole = "\(ListText.tidy(group)) \(headings[column])", Heading(whole).role == .birth
      else { continue }
      found[column] = .birth
      headings[column] = whole
    }
    for choice in named {
      guard let column = choice.position(among: headings) else { continue }
      found[column] = choice.role
    }
    if let bare = read.firstIndex(where: \.isBareName), found.contains(.given) != found.contains(.family),
      !named.contains(where: { $0.position(among: headings) == bare })
    {
      found[bare] = found.contains(.given) ? .family : .given
    }
    headingRow = row.number
    fieldCount = row.fieldCount
    self.headings = headings
    roles = found.map { $0 ?? .remarks }
    rating = found.contains { $0?.isName == true && $0 != .middle } ? found.count { $0 != nil } : 0
  }

  private init() {
    headingRow = nil
    fieldCount = nil
    headings = []
    roles = []
  }

  /// The headings are the first row that has two of them, or the one under it if that has more.
  init?(findingIn table: Table, options: ListOptions) throws {
    let rows = Array(table.rows.prefix(Self.rowsSearched))
    let candidates = rows.indices.map {
      Columns(rows[$0], above: $0 > 0 ? rows[$0 - 1] : nil, named: options.columns)
    }
    let first = candidates.firstIndex { $0.rating > 1 } ?? candidates.firstIndex { $0.rating > 0 }
    if let row = options.headingRow {
      self = candidates.first { $0.headingRow == row } ?? Columns()
    } else if let first {
      // A table above, with a single known heading, is told from a title by the names under it.
      let start = (0..<first).first { above in
        candidates[above].rating > 0
          && rows[above + 1..<first].contains { !candidates[above].names(in: $0).isEmpty }
      }
      if let start {
        throw BadList(
          .ambiguousHeadings(otherRow: rows[first].number), at: table.place(row: rows[start].number))
      }
      self = candidates[first...].prefix(2).max { $0.rating < $1.rating }!
    } else if options.columns.contains(where: { $0.role.isName && $0.letter != nil }) {
      throw BadList(.headingRowNeeded)
    } else {
      return nil
    }
    for choice in options.columns where choice.position(among: headings) == nil {
      guard let column = choice.letter else {
        throw BadList(
          .noSuchHeading(for: choice.role), at: table.place(row: headingRow ?? 1)
        )
      }
      while roles.count <= column {
        roles.append(.remarks)
        headings.append("")
      }
      roles[column] = choice.role
    }
    guard roles.contains(where: \.isName) else { return nil }
    findUnheadedNumbers(in: rows)
  }

  /// The national list numbers its people in a first column that has no heading.
  private mutating func findUnheadedNumbers(in rows: [Table.Row]) {
    guard !roles.contains(.reference), let firstHeaded = headings.firstIndex(where: { !$0.isEmpty }),
      firstHeaded > 0, roles[firstHeaded - 1] == .remarks
    else { return }
    let cells = rows.filter { $0.number > headingRow ?? 0 }.map { ListText.tidy($0[firstHeaded - 1]) }
    let numbers = Set(cells.compactMap { Int(digits: $0) })
    // A count from 0 is a program's, and a long number may be a document's.
    guard numbers.count * 2 > cells.count, numbers.allSatisfy((1..<100_000).contains) else { return }
    roles[firstHeaded - 1] = .reference
  }

  /// The columns that are only shown to the agent, though most of their cells look like people's names.
  func unmatchedNames(in table: Table) -> [Int] {
    let rows = table.rows.lazy.filter { $0.number > headingRow ?? 0 }.prefix(Self.rowsSearched)
    return roles.indices.filter { column in
      guard roles[column] == .remarks, Heading(headings[column]).mayHeadNames else { return false }
      let cells = Array(rows.map { ListText.tidy($0[column]) }.filter { !$0.isEmpty })
      return Set(cells.filter(Self.looksLikeName)).count * 2 > cells.count
    }
  }

  /// A few words with capitals. Arabic has none, so there one word must be a frequent name.
  private static func looksLikeName(_ cell: String) -> Bool {
    let words = cell.split(separator: " ")
    guard (2...6).contains(words.count), !cell.utf8.contains(where: \.isDigit) else { return false }
    guard cell.unicodeScalars.contains(where: ListText.isArabic) else {
      return words.allSatisfy { $0.first?.isUppercase == true }
    }
    return Name.forms(of: cell).flatMap(\.parts).contains {
      !$0.lineage.isEmpty || CommonNames.number(of: $0.word) != nil
    }
  }

  /// Without the columns that have neither a heading nor a role.
  package var read: [(column: Int, heading: String, role: ColumnRole)] {
    roles.indices.map { ($0, headings[$0], roles[$0]) }.filter { !$1.isEmpty || $2 != .remarks }
  }

  var nameColumns: [Int] { roles.indices.filter { roles[$0].isName } }

  /// What a row holds in the columns of names, other than headings.
  func names(in row: Table.Row) -> [String] {
    nameColumns.filter { row[$0] != headings[$0] }.map { ListText.tidy(row[$0]) }
      .filter { !$0.isEmpty && Heading($0).role == nil }
  }

  /// Two headings such as "Nom" and "CIN". A person's row may well hold "no remarks" or "other".
  var isUnmistakable: Bool { roles.count { $0.isName || $0 == .birth || $0 == .cin } > 1 }

  func role(of column: Int) -> ColumnRole { column < roles.count ? roles[column] : .remarks }
}
