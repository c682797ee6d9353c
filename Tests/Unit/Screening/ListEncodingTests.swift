import Basics
import Screening
import Tables
import Testing
import Wording

struct ListEncodingTests {
  private static let heading = "Nom\n".bytes
  private static let arabic = heading + [0xE6, 0xE5, 0xE3, 0xED]

  private func read(_ bytes: Bytes, stated: String? = nil, remembered: TextEncoding? = nil) throws -> ListFile
  {
    var options = try ListOptions { $0 == "encoding" ? stated : nil }
    options.rememberedEncoding = remembered
    return try ListFile(bytes, options: options, thisYear: 2026)
  }

  private func fault(_ bytes: Bytes, stated: String? = nil, remembered: TextEncoding? = nil) -> ListFault? {
    do { _ = try read(bytes, stated: stated, remembered: remembered) } catch {
      return (error as? BadList)?.problems[0].fault
    }
    return nil
  }

  @Test(
    arguments: [
      ("windows-1256", [0xE6, 0xE5, 0xE3, 0xED], "وهمي"), ("ISO-8859-6", [0xE8, 0xE7, 0xE5, 0xEA], "وهمي"),
      ("cp1251", [0xC8, 0xE2, 0xE0, 0xED], "Иван"), ("windows-1252", [0xC9, 0x6C, 0x6F, 0xEF], "Éloï"),
      ("cp850", [0x5A, 0x6F, 0x82], "Zoé"), ("macintosh", [0x5A, 0x6F, 0x8E], "Zoé"),
      ("latin1", [0x5A, 0x6F, 0xE9], "Zoé"), ("iso-8859-15", [0xBC, 0x69, 0x6C], "Œil"),
    ] as [(String, Bytes, String)])
  func aCodePageIsReadOnlyWhenStated(encoding: String, name: Bytes, expected: String) throws {
    let list = try read(Self.heading + name, stated: encoding)
    #expect(list.people.map(\.names) == [[expected]])
    #expect(list.statedEncoding == TextEncoding(name: encoding))
    #expect(fault(Self.heading + name) == .file(.unknownEncoding))
  }

  @Test func theRefusalNamesTheLineAndTheChoices() {
    let message = refusalOfList { try read(Self.arabic) }
    #expect(message.hasPrefix("line 2: it is not UTF-8"))
    #expect(TextEncoding.allCases.dropFirst().allSatisfy { message.contains($0.rawValue) })
  }

  @Test func utf16NeedsItsMarkOrItsName() throws {
    let units = "Nom\nوهمي Essai".utf16
    let little = units.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
    let big = units.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xFF)] }
    let lists = try [
      read([0xFF, 0xFE] + little), read([0xFE, 0xFF] + big), read(little, stated: "utf-16le"),
      read(big, stated: "UTF-16BE"), read(little, remembered: .utf16LE),
    ]
    #expect(lists.allSatisfy { $0.people == lists[0].people && $0.people[0].names.contains("وهمي") })
    #expect(fault(little) == .file(.unknownEncoding) && fault(big) == .file(.unknownEncoding))
    #expect(fault([0xFF, 0xFE] + little.dropLast()) == .file(.notInEncoding(.utf16LE)))
  }

  @Test func aByteOrderMarkOverrulesWhatIsStated() throws {
    let list = try read("\u{FEFF}Nom\nوهمي".bytes, stated: "windows-1256")
    #expect(list.people.map(\.names) == [["وهمي"]] && list.statedEncoding == nil)
  }

  @Test func aRememberedEncodingIsNotedAndNeverGarblesUTF8() throws {
    let legacy = try read(Self.arabic, remembered: .windows1256)
    #expect(legacy.notes == [ListNote(.rememberedEncoding(.windows1256))])
    let modern = try read("Nom\nوهمي".bytes, remembered: .windows1256)
    #expect(modern.people == legacy.people && modern.notes == [])
    let mixed = "Nom\nوهمي\nZo".bytes + [0xE9]
    #expect(fault(mixed, remembered: .windows1256) == .file(.notInEncoding(.utf8)))
  }

  @Test func aWrongEncodingIsRefusedWhereItShows() {
    #expect(fault("Nom\nوهمي".bytes, stated: "windows-1256") == .file(.wouldBeGarbled(by: .windows1256)))
    #expect(fault(Self.heading + [0xFF], stated: "iso-8859-6") == .file(.notInEncoding(.arabicISO)))
    #expect(throws: ListOptions.Invalid.encoding) { try read(Self.arabic, stated: "utf-8//IGNORE") }
    #expect(fault([0x89] + "PNG\r\n\u{1A}\n\0\0\0\rIHDR".bytes) == .file(.otherFormat(.binary)))
  }

  @Test func textLongerThanOnePieceIsWhole() throws {
    let rows = Bytes(repeatElement(Bytes(repeating: 0xE3, count: 200) + [.newline], count: 400).joined())
    let people = try read(Self.heading + rows, stated: "windows-1256").people
    #expect(people.map(\.names) == Array(repeating: [String(repeating: "م", count: 200)], count: 400))
  }

  @Test func faultsAndNotesAreWordedInEachLanguage() throws {
    let bad = try #require(throws: BadList.self) { try readList("Nom;CIN\n#REF!;04815260") }
    #expect(bad.lines(in: .french).hasPrefix("ligne 2, colonne A : la cellule contient"))
    #expect(bad.lines(in: .arabic).hasPrefix("الصف 2، العمود A: في الخلية"))
    let note = ListNote(.rowsWithoutName(Array(1...12)), sheet: "Hommes").sentence
    #expect(
      note.fr.hasPrefix("feuille « Hommes » : lignes écartées") && note.fr.hasSuffix("9, 10 et 2 autres"))
    #expect(note.en.hasSuffix("9, 10 and 2 more"))
  }
}
