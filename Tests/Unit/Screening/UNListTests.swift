import Basics
import JSON
import Screening
import Testing

struct UNListTests {
  static let sample = """
    <?xml version="1.0" encoding="UTF-8" standalone="yes"?>
    <CONSOLIDATED_LIST dateGenerated="2026-02-27T00:00:09.554Z"><INDIVIDUALS><INDIVIDUAL>
      <DATAID>1</DATAID><FIRST_NAME>WAHMI </FIRST_NAME><SECOND_NAME>BEN
        MITHAL</SECOND_NAME><THIRD_NAME/><FOURTH_NAME>AL-ZARBUTI</FOURTH_NAME>
      <UN_LIST_TYPE>Essai</UN_LIST_TYPE><REFERENCE_NUMBER>ZZi.001</REFERENCE_NUMBER>
      <LISTED_ON>2015-07-01-04:00</LISTED_ON><NAME_ORIGINAL_SCRIPT>وهمي الزربوطي</NAME_ORIGINAL_SCRIPT>
      <COMMENTS1>Invented &amp; harmless.</COMMENTS1><DESIGNATION><VALUE>Specimen</VALUE></DESIGNATION>
      <NATIONALITY><VALUE>Tunisia</VALUE><VALUE>Utopia</VALUE></NATIONALITY>
      <LIST_TYPE><VALUE>UN List</VALUE></LIST_TYPE>
      <INDIVIDUAL_ALIAS><QUALITY>Good</QUALITY><ALIAS_NAME>Fictif Essai</ALIAS_NAME>
        <DATE_OF_BIRTH>1969</DATE_OF_BIRTH><NOTE>not a name</NOTE></INDIVIDUAL_ALIAS>
      <INDIVIDUAL_ALIAS><QUALITY>Low</QUALITY><ALIAS_NAME>Abu Wahm</ALIAS_NAME></INDIVIDUAL_ALIAS>
      <INDIVIDUAL_ALIAS><QUALITY/><ALIAS_NAME/></INDIVIDUAL_ALIAS>
      <INDIVIDUAL_ADDRESS><COUNTRY>Elsewhere</COUNTRY></INDIVIDUAL_ADDRESS>
      <INDIVIDUAL_DATE_OF_BIRTH><TYPE_OF_DATE>EXACT</TYPE_OF_DATE><DATE>1972-04-05</DATE></INDIVIDUAL_DATE_OF_BIRTH>
      <INDIVIDUAL_DATE_OF_BIRTH><TYPE_OF_DATE>APPROXIMATELY</TYPE_OF_DATE><YEAR>1980</YEAR></INDIVIDUAL_DATE_OF_BIRTH>
      <INDIVIDUAL_DATE_OF_BIRTH><TYPE_OF_DATE>BETWEEN</TYPE_OF_DATE>
        <FROM_YEAR>1960</FROM_YEAR><TO_YEAR>1963</TO_YEAR></INDIVIDUAL_DATE_OF_BIRTH>
      <INDIVIDUAL_DATE_OF_BIRTH><NOTE>Nov. 1973</NOTE></INDIVIDUAL_DATE_OF_BIRTH>
      <INDIVIDUAL_PLACE_OF_BIRTH><CITY>Nowhere</CITY><COUNTRY>Utopia</COUNTRY></INDIVIDUAL_PLACE_OF_BIRTH>
      <INDIVIDUAL_DOCUMENT><TYPE_OF_DOCUMENT>Passport</TYPE_OF_DOCUMENT>
        <NUMBER>Utopia number Z 123456</NUMBER><DATE_OF_ISSUE>2001-02-03</DATE_OF_ISSUE></INDIVIDUAL_DOCUMENT>
      <INDIVIDUAL_DOCUMENT/>
    </INDIVIDUAL><INDIVIDUAL><DATAID>2</DATAID><FIRST_NAME>KHAYALI</FIRST_NAME></INDIVIDUAL></INDIVIDUALS>
    <ENTITIES><ENTITY><FIRST_NAME>NOWHERE TRADING</FIRST_NAME></ENTITY></ENTITIES></CONSOLIDATED_LIST>
    """

  @Test func anIndividualIsReadWhole() throws {
    let list = try readList(Self.sample)
    let person = list.people[0]
    #expect(person.reference == "ZZi.001")
    #expect(person.names == ["WAHMI BEN MITHAL AL-ZARBUTI", "وهمي الزربوطي", "Fictif Essai"])
    #expect(person.weakAliases == ["Abu Wahm"] && person.nationalities == ["Tunisia", "Utopia"])
    #expect(person.birthText == "1969 1972-04-05 1978..1982 1960..1963 1973-11-01..1973-11-30")
    #expect(person.documents == ["Z123456"])
    #expect(
      person.remarks
        == "Régime : Essai ; Inscription : 2015-07-01 ; Specimen ; Lieu de naissance : Nowhere, Utopia ; Invented & harmless."
    )
    #expect(list.people.dropFirst() == [ListedPerson(reference: "2", names: ["KHAYALI"])])
    #expect(list.usualName == "un" && list.notes == [ListNote(.entitiesLeftOut(count: 1))])
  }

  @Test func anEditorsEncodingOverrulesTheDeclaration() throws {
    let saved = ("\u{FEFF}\n" + Self.sample).utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
    #expect(try ListFile(saved, thisYear: 2026).people == readList(Self.sample).people)
  }

  /// Each element of the real file, as often and as long as it is there.
  @Test(.needsVectors) func theRealFilesLargestEntryIsTaken() throws {
    let elements = try #require(try Vectors.json("sanctions/un-consolidated-fields.json")["elements"].members)
    func children(of path: String) -> String {
      elements.filter { $0.name.hasPrefix(path + "/") && !$0.name.dropFirst(path.count + 1).contains("/") }
        .map { element in
          let name = element.name.dropFirst(path.count + 1)
          let count =
            path.contains("/INDIVIDUAL/") || path.hasSuffix("/INDIVIDUAL")
            ? element.value["max_per_parent"].integer! : 1
          return (0..<count).map { copy in
            let text = String(Unicode.Scalar(UInt8(0x41 + copy))).repeated(element.value["max_len"].integer!)
            return
              "<\(name)>\(text.isEmpty ? children(of: element.name).replacing(">A", with: ">\(copy)") : text)</\(name)>"
          }.joined()
        }.joined()
    }
    let people = try readList("<CONSOLIDATED_LIST>\(children(of: "CONSOLIDATED_LIST"))</CONSOLIDATED_LIST>")
      .people
    #expect(people.map(\.names.count) == [25] && people[0].nationalities.count == 3)
  }
}
