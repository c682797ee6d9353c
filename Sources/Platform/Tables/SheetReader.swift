import Basics

/// Turns the XML of one sheet into a table.
final class SheetReader {
  private(set) var budget: CellBudget
  private let workbook: Workbook
  private var table: Table
  private var row = Table.Row(number: 0)
  private var column = -1
  private var type = "n"
  private var style = 0
  private var value: String?
  private var hasFormula = false
  private var inline = RichText()
  private var merges: [(rows: ClosedRange<Int>, column: Int, isWide: Bool)] = []

  init(_ table: Table, of workbook: Workbook) {
    self.table = table
    self.workbook = workbook
    budget = workbook.budget
  }

  func start(_ name: String, _ attributes: XMLReader.Attributes) throws {
    switch name {
    case "c":
      // A writer may leave out the address of a row or a cell that follows the last.
      column = attributes["r"].flatMap { Self.address($0[...])?.column } ?? column + 1
      type = attributes["t"] ?? "n"
      style = attributes["s"].flatMap { Int(digits: $0) } ?? 0
      value = nil
      hasFormula = false
    case "row":
      let number = attributes["r"].flatMap { UInt32($0) }.map(Int.init) ?? row.number + 1
      guard number > row.number else { throw damaged }
      row = Table.Row(number: number)
      column = -1
    case "mergeCell":
      let corners = (attributes["ref"] ?? "").split(separator: ":").compactMap(Self.address)
      guard corners.count == 2, corners[0].row <= corners[1].row else { return }
      try budget.spend(cells: 1)
      merges.append(
        (corners[0].row...corners[1].row, corners[0].column, corners[1].column > corners[0].column + 1))
    default: inline.start(name)
    }
  }

  func end(_ name: String, _ content: Bytes) throws {
    switch name {
    case "v": value = content.text.streamSafe
    case "c": if column >= 0 { try budget.set(cellText(), at: column, in: &row) }
    case "f": hasFormula = true
    case "row":
      if !row.cells.isEmpty { table.rows.append(row) }
      row.cells = []
    default: inline.end(name, content)
    }
  }

  /// A cell that is merged downwards holds its value in each of its rows.
  func finish() throws -> Table {
    let positions = Dictionary(table.rows.enumerated().map { ($1.number, $0) }) { first, _ in first }
    for merge in merges {
      guard let top = positions[merge.rows.lowerBound], case let text = table.rows[top][merge.column],
        !text.isEmpty
      else { continue }
      if merge.isWide, table.rows[top].cells.count(where: { !$0.isEmpty }) == 1 {
        table.rows[top].isBanner = true
        continue
      }
      for position in top + 1..<table.rows.count {
        guard merge.rows.contains(table.rows[position].number) else { break }
        try budget.set(text, at: merge.column, in: &table.rows[position])
        table.rows[position].continued.append(merge.column)
      }
    }
    return table
  }

  private var damaged: BadFile {
    BadFile(.damagedSheet, at: table.place(row: row.number))
  }

  private func cellText() throws -> String {
    if type == "inlineStr" { return inline.take() }
    // A program that writes formulas does not work them out. Such a cell must not pass for an empty one.
    guard let value, !value.isEmpty else { return hasFormula && type != "str" ? "#VALUE!" : "" }
    switch type {
    case "s":
      guard let index = Int(digits: value), index < workbook.strings.count else { throw damaged }
      return workbook.strings[index]
    case "n":
      guard let number = Double(value), number.magnitude < 1e15 else { return value }
      let length = style < workbook.dateLengths.count ? workbook.dateLengths[style] : 0
      // A year typed into a column of dates is shown as a day of 1905.
      if length > 0, !(1850...2100).contains(number),
        let date = CalendarDate(serial: Int(number.rounded(.down)) + (workbook.startsIn1904 ? 1462 : 0))
      {
        return String(date.description.prefix(length))
      }
      return Int(exactly: number).map(String.init) ?? value
    default: return value
    }
  }

  private static func address(_ text: Substring) -> (column: Int, row: Int)? {
    let letters = text.utf8.prefix(while: \.isLetter)
    guard let column = Table.column(lettered: letters), let row = UInt32(text[letters.endIndex...]) else {
      return nil
    }
    return (column, Int(row))
  }
}

extension CalendarDate {
  /// From a spreadsheet's count of days.
  package init?(serial: Int) {
    guard (-20_000...100_000).contains(serial) else { return nil }
    self.init(inUTC: Timestamp(seconds: (serial - 25_569) * 86_400))
  }
}
