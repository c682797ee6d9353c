import Basics

/// A file that someone supplies, told by its bytes and never by its name.
package enum DataFile {
  case xml(SavedText)
  case text(SavedText)
  case workbook([Table])

  private static let resave = "open it in a spreadsheet and save it as .xlsx or as CSV UTF-8"

  package init(_ bytes: Bytes) throws {
    if bytes.starts(with: "PK\u{3}\u{4}".utf8) {
      self = .workbook(try Self.tables(in: ZipArchive(bytes)))
      return
    }
    let others: KeyValuePairs<Bytes, String> = [
      [0xD0, 0xCF, 0x11, 0xE0]:
        "it is an old .xls workbook, or has a password; \(Self.resave), with no password",
      "%PDF-".bytes: "it is a PDF, whose tables cannot be read reliably; ask for the XML or the spreadsheet",
      [0x1F, 0x8B]: "it is compressed; unpack it first", "Rar!".bytes: "it is an archive; unpack it first",
      [0x37, 0x7A, 0xBC, 0xAF]: "it is an archive; unpack it first",
    ]
    if let other = others.first(where: { bytes.starts(with: $0.key) }) {
      throw BadFile(other.value, kind: .unsupported)
    }
    let text = try SavedText(bytes)
    let start = text.utf8.drop { $0 <= 0x20 }
    guard !start.isEmpty else { throw BadFile("it is empty") }
    guard start.first == .init(ascii: "<") else {
      self = .text(text)
      return
    }
    let opening = start.prefix(1024).text.lowercased().bytes[...]
    guard
      !["<html", "<!doctype html", "<table", "office:spreadsheet", "<office:document"].contains(where: {
        opening.holds($0.bytes)
      })
    else {
      throw BadFile(
        "it is a web page, or a sheet saved as one or as XML; download the list's own file, or \(Self.resave)",
        kind: .unsupported)
    }
    self = .xml(text)
  }

  private static func tables(in archive: ZipArchive) throws -> [Table] {
    if archive.has("xl/workbook.xml") { return try Workbook.tables(in: archive) }
    let cause =
      if archive.has("content.xml") {
        "it is an OpenDocument file, such as .ods; \(resave)"
      } else if archive.has("xl/workbook.bin") {
        "it is an .xlsb workbook; \(resave)"
      } else if archive.has("word/document.xml") {
        "it is a Word document; copy its table into a spreadsheet"
      } else {
        "it is an archive; unpack it first"
      }
    throw BadFile(cause, kind: .unsupported)
  }
}
