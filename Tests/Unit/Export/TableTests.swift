import AuditLog
import Basics
import Files
import Glibc
import Testing

@testable import ExportFormat
@testable import Exports

struct TableTests {
  @Test(arguments: [
    ("04815260", "=\"04815260\""), ("+216 20", "=\"+216 20\""), ("1e5", "=\"1e5\""), ("3/4", "=\"3/4\""),
    ("=1+1", "'=1+1"), ("\t@SUM(A1)", "'@SUM(A1)"), ("-A1", "'-A1"), ("1\"&A1&\"", "\"1\"\"&A1&\"\"\""),
    ("a;b", "\"a;b\""), ("a\n=b", "\"a =b\""), ("Saïd", "Saïd"), ("", ""),
  ])
  func textStaysText(text: String, written: String) {
    #expect(CSV.row([.text(text)]) == "\(written)\r\n".bytes)
  }

  @Test func aLongTableIsSplitAndEachPartHasItsHeading() throws {
    let temporary = Path(getenv("TMPDIR").map { String(cString: $0) } ?? "/tmp")
    let draft = try Draft(for: temporary / "vitakyc-unpublished", isPrivate: false)
    defer { draft.discard() }
    var table = try EntryTable(in: draft, zone: #require(TimeZone("UTC")), rowsPerFile: 2)
    for index in 0..<6 {
      let line = EntryDraft(.unknown(type: "case.viewed", data: [:]), actor: .system)
        .line(index: index, time: Timestamp.noon.description)
      try table.add(#require(Entry(line: line[...])))
    }
    try table.finish()

    let firstCells = try draft.names.map { name in
      try (draft.folder / name).readText().split(separator: "\n").map { $0.prefix { $0 != ";" } }
    }
    #expect(draft.names == ["journal.csv", "journal-2.csv", "journal-3.csv"])
    #expect(firstCells == [["N°", "0", "1"], ["N°", "2", "3"], ["N°", "4", "5"]])
  }
}
