import Basics
import Tables

/// What an operator says of a sheet that cannot be read unaided.
package struct ListOptions: Sendable {
  package enum DateOrder: String, Sendable {
    case dayFirst = "dmy"
    case monthFirst = "mdy"
  }

  struct Column {
    let role: ColumnRole
    /// A heading, or a column's letter.
    let label: String

    var letter: Int? { label.utf8.count <= 2 ? Table.column(lettered: label.utf8) : nil }

    func position(among headings: [String]) -> Int? {
      // One letter is always a column's, even where a heading is "N".
      guard letter == nil || label.utf8.count > 1 else { return nil }
      let wanted = ListText.folded(label)
      return headings.firstIndex { ListText.folded($0) == wanted }
    }
  }

  var columns: [Column] = []
  var headingRow: Int?
  var dateOrder: DateOrder?
  var sheet: String?

  package init() {}

  /// From a command's options or a query. Throws the name of the one at fault, with the reason.
  package init(reading value: (String) -> String?) throws(Invalid) {
    sheet = value("sheet")
    if let text = value("headings") {
      guard let row = Int(digits: text), row <= 100 else {
        throw Invalid(option: "headings", reason: "must be a row from 1 to 100, or 0")
      }
      headingRow = row
    }
    if let text = value("dates") {
      guard let order = DateOrder(rawValue: text) else {
        throw Invalid(option: "dates", reason: "must be dmy or mdy")
      }
      dateOrder = order
    }
    for pair in ListText.parts(of: value("columns") ?? "", between: { $0 == "," }) {
      let parts = ListText.parts(of: pair) { $0 == "=" }
      guard parts.count == 2, let role = ColumnRole(rawValue: parts[0]), columns.count < 64 else {
        let roles = ColumnRole.allCases.map(\.rawValue).joined(separator: ", ")
        throw Invalid(option: "columns", reason: "must be like name=B,birth=Né le; the roles are \(roles)")
      }
      columns.append(Column(role: role, label: ListText.tidy(parts[1])))
    }
  }

  package struct Invalid: Error {
    package let option: String
    package let reason: String
  }
}
