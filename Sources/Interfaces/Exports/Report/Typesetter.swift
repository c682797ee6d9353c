import Basics
import ExportFormat
import PDF

/// Lays out headings, paragraphs and tables, and starts a new page when one is full.
final class Typesetter {
  typealias Style = PDFDocument.Style

  struct Column {
    let title: String
    /// Its fraction of the page's width. Those of a table's columns add up to 1.
    let share: Float
    var isNumber = false
    var style = Style.cell
  }

  private let document: PDFDocument
  private var top = margin

  private static let margin: Float = 56
  private static let width = PDFDocument.pageWidth - 2 * margin
  private static let bottom = PDFDocument.pageHeight - 64
  private static let padding: Float = 4

  init(title: String) throws { document = try PDFDocument(title: title) }

  func title(_ text: String, above subtitle: String) {
    paragraph(text, in: Style(.bold, size: 20, colour: Palette.accent))
    paragraph(subtitle, in: Style(.regular, size: 12, colour: Palette.muted))
    shade(height: 1.5, colour: Palette.accent)
    top += 10
  }

  /// `room` is what must fit under it, so that it is never left alone at the foot of a page.
  func heading(_ text: String, room: Float = 64) {
    top += 10
    makeRoom(for: room + 24)
    paragraph(text, in: Style(.bold, size: 12.5, colour: Palette.accent))
  }

  func paragraph(_ text: String, in style: Style = .body) {
    row([text], [Column(title: "", share: 1, style: style)], inset: 0)
  }

  func box(_ text: String, in style: Style, colour: Int = Palette.shade) {
    top += 2
    row([text], [Column(title: "", share: 1, style: style)], inset: 8, padding: 7, background: colour)
    top += 4
  }

  func facts(_ facts: [(name: String, value: String)], in style: Style = .body) {
    let columns = [
      Column(title: "", share: 0.23, style: Style(.regular, size: Style.body.size, colour: Palette.muted)),
      Column(title: "", share: 0.77, style: style),
    ]
    for fact in facts { row([fact.name, fact.value], columns, inset: 0, padding: 2) }
    top += 3
  }

  /// Its titles are repeated on each page.
  func table(_ columns: [Column], _ rows: [[String]], total: [String]? = nil) {
    let bold = columns.map { Column(title: $0.title, share: $0.share, isNumber: $0.isNumber, style: .strong) }
    top += 2
    for (position, cells) in rows.enumerated() {
      let isBeforeTotal = total != nil && position == rows.count - 1
      let needed = height(of: wrapped(cells, columns), columns) + (position == 0 || isBeforeTotal ? 32 : 0)
      if makeRoom(for: needed) || position == 0 { row(columns.map(\.title), bold, background: Palette.shade) }
      row(cells, columns)
      shade(height: 0.4, colour: Palette.rule)
    }
    if let total { row(total, bold) }
    top += 6
  }

  func finish(footer: String) throws -> Bytes {
    let style = Style(.regular, size: 7.5, colour: Palette.muted)
    top = Self.bottom + 16
    for page in 0..<document.pageCount {
      document.page = page
      let number = "Page \(page + 1) sur \(document.pageCount)"
      let right = Self.margin + Self.width - document.width(of: number, in: style)
      shade(height: 0.4, colour: Palette.rule)
      document.write(footer, x: Self.margin, baseline: top + 12, in: style)
      document.write(number, x: right, baseline: top + 12, in: style)
    }
    return try document.bytes()
  }

  private func row(
    _ cells: [String], _ columns: [Column], inset: Float = padding, padding: Float = 3, background: Int? = nil
  ) {
    let lines = wrapped(cells, columns, inset: inset)
    let height = height(of: lines, columns, padding: padding)
    makeRoom(for: height)
    if let background { shade(height: height, colour: background) }
    var left = Self.margin
    for (lines, column) in zip(lines, columns) {
      let width = column.share * Self.width
      let style = column.style
      for (number, line) in lines.enumerated() {
        let x = column.isNumber ? left + width - inset - document.width(of: line, in: style) : left + inset
        let baseline = top + padding + columns[0].style.size + Float(number) * style.leading
        document.write(line, x: x, baseline: baseline, in: style)
      }
      left += width
    }
    top += height
  }

  private func height(of lines: [[String]], _ columns: [Column], padding: Float = 3) -> Float {
    2 * padding + (zip(lines, columns).map { Float($0.count) * $1.style.leading }.max() ?? 0)
  }

  /// True if it took a new page.
  @discardableResult
  private func makeRoom(for height: Float) -> Bool {
    guard top + height > Self.bottom else { return false }
    document.addPage()
    top = Self.margin
    return true
  }

  private func shade(height: Float, colour: Int) {
    document.fill(x: Self.margin, top: top, width: Self.width, height: height, colour: colour)
  }

  private func wrapped(_ cells: [String], _ columns: [Column], inset: Float = padding) -> [[String]] {
    zip(cells, columns).map { cell, column in
      // French sets a space before a colon and inside quotation marks, where a line must not break.
      let text = [" :", " ;", "« ", " »"].reduce(cell) {
        $0.replacing($1, with: $1.replacing(" ", with: "\u{A0}"))
      }
      return text.split(separator: "\n", omittingEmptySubsequences: false).flatMap {
        wrapped($0, in: column.style, width: column.share * Self.width - 2 * inset)
      }
    }
  }

  /// Breaks at a space, or inside a word that is wider than the line.
  private func wrapped(_ text: Substring, in style: Style, width: Float) -> [String] {
    var lines = [String]()
    var line = ""
    for character in text {
      if character != " ", document.width(of: line + [character], in: style) > width {
        let space = line.lastIndex(of: " ")
        lines.append(String(line[..<(space ?? line.endIndex)]))
        line = space.map { String(line[$0...].dropFirst()) } ?? ""
      }
      line.append(character)
    }
    return lines + [line]
  }
}

enum Palette {
  static let accent = 0x1B3A5C
  static let muted = 0x555C66
  static let rule = 0xC5CBD3
  static let shade = 0xEDF1F5
  static let warning = 0xFCEBC8
}

extension PDFDocument.Style {
  static let body = Self(.regular, size: 9.5)
  static let cell = Self(.regular, size: 8.5)
  static let strong = Self(.bold, size: 8.5)
  static let code = Self(.fixed, size: 8)

  fileprivate var leading: Float { size * 1.35 }
}
