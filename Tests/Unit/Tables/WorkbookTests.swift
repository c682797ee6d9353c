import Archives
import Basics
import Tables
import Testing
import Wording

struct WorkbookTests {
  /// One sheet. Style 1 shows a day, and style 2 a month.
  private func table(_ rows: String, after: String = "", properties: String = "") throws -> Table {
    let relations = [("a", "worksheet"), ("b", "sharedStrings"), ("c", "styles")].map {
      #"<Relationship Id="\#($0)" Type="/\#($1)" Target="\#($0).xml"/>"#
    }
    let parts = [
      "_rels/workbook.xml.rels": "<r>\(relations.joined())</r>",
      "workbook.xml": #"<w><workbookPr \#(properties)/><sheet name="S" r:id="a"/></w>"#,
      "a.xml": "<s>\(rows)\(after)</s>",
      "b.xml": "<s><si><r><t>Es</t></r><r><t>sai_x0021_</t></r><rPh><t>no</t></rPh></si></s>",
      "c.xml":
        #"<s><numFmt numFmtId="200" formatCode="mmm\-yy"/><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="200"/></cellXfs></s>"#,
    ]
    let file = try DataFile(ArchiveWriter.archive(.zip, of: parts.map { ("xl/" + $0, $1.bytes) }))
    guard case .workbook(let tables) = file else { throw Failure("not read as a workbook") }
    return tables[0]
  }

  @Test(arguments: [
    (#"<c t="s"><v>0</v></c>"#, "Essai!"), (#"<c t="inlineStr"><is><t>Un</t></is></c>"#, "Un"),
    ("<c><v>4.81526E6</v></c>", "4815260"), (#"<c s="1"><v>26394.75</v></c>"#, "1972-04-05"),
    (#"<c s="2"><v>29252</v></c>"#, "1980-02"), (#"<c s="1"><v>1975</v></c>"#, "1975"),
    ("<c><f>A1</f></c>", "#VALUE!"), ("<c><f>A1</f><v>7</v></c>", "7"),
  ])
  func aCellGivesWhatWasTyped(cell: String, expected: String) throws {
    #expect(try table("<row>\(cell)</row>").rows.map(\.cells) == [[expected]])
  }

  @Test func datesMayCountFrom1904() throws {
    let rows = try table(#"<row><c s="1"><v>24932</v></c></row>"#, properties: #"date1904="1""#).rows
    #expect(rows[0].cells == ["1972-04-05"])
  }

  @Test func aCellMergedDownwardsIsRepeated() throws {
    let rows = try table(
      #"<row><c><v>1</v></c><c><v>2</v></c></row><row><c r="B2"><v>3</v></c></row>"#,
      after: #"<mergeCell ref="A1:A2"/>"#
    ).rows
    #expect(rows.map(\.cells) == [["1", "2"], ["1", "3"]] && rows[1].continued == [0])
  }

  @Test(arguments: [
    (#"<row><c t="s"><v>1</v></c></row>"#, FileFault.damagedSheet),
    (#"<row r="2"/><row r="1"/>"#, .damagedSheet),
    (#"<row><c r="XFD1"><v>1</v></c></row>"#, .over(.columns(256))),
    ("<a>".repeated(64), .over(.xmlDepth(64))), ("<row>", .invalidXML("mismatched tag")),
  ])
  func aBrokenSheetIsRefused(rows: String, fault: FileFault) {
    #expect(#expect(throws: BadFile.self) { try table(rows) }?.fault == fault)
  }

  @Test(arguments: [
    ("content.xml", FileFault.OtherFormat.openDocument), ("xl/workbook.bin", .binaryWorkbook),
    ("word/document.xml", .wordDocument), ("liste.csv", .archive),
  ])
  func otherArchivesAreToldApart(member: String, format: FileFault.OtherFormat) {
    #expect(throws: BadFile(.otherFormat(format))) {
      try DataFile(ArchiveWriter.archive(.zip, of: [(member, [])]))
    }
  }

  @Test(arguments: [
    (FileFault.otherFormat(.openDocument), ".ods"), (.otherFormat(.archive), "unpack it"),
    (.over(.columns(256)), "256 columns"),
  ])
  func aRefusalNamesItsCause(fault: FileFault, cause: String) { #expect(fault.sentence.en.contains(cause)) }

  @Test func columnLettersComeBack() {
    #expect([0, 25, 26, 701, 702].map(Table.letters) == ["A", "Z", "AA", "ZZ", "AAA"])
    #expect((0..<800).allSatisfy { Table.column(lettered: Table.letters(of: $0).utf8) == $0 })
  }
}
