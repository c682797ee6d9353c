import Basics
import Tables

/// A row whose cells are found by their headings, so that a publisher may add or move columns.
struct HeadedRow {
  private let columns: [String: Int]
  private let row: Table.Row

  /// A heading without its case, spaces and punctuation, which vary between editions.
  static func key(_ heading: String) -> String {
    heading.utf8.prefix(100).filter { $0.isLetter || $0.isDigit }.text.lowercased()
  }

  /// The rows after the one at `position`, which holds the headings.
  static func all(in table: Table, under position: Int) throws -> [HeadedRow] {
    let headings = table.rows[position]
    let columns = Dictionary(headings.cells.enumerated().map { (key($1), $0) }) {
      first, _ in first
    }
    return try table.rows[(position + 1)...].filter { $0.cells != headings.cells }.map { row in
      guard row.cells.count <= headings.fieldCount ?? .max else {
        throw BadList(.entry(.moreFieldsThanHeadings), at: table.place(row: row.number))
      }
      return HeadedRow(columns: columns, row: row)
    }
  }

  /// The cell under the first of these headings that the table has. They are given as keys.
  subscript(headings: String...) -> String {
    headings.lazy.compactMap { columns[$0] }.first.map { ListText.tidy(row[$0]) } ?? ""
  }
}
