import Basics

/// The UK Sanctions List, and the Treasury's consolidated list that came before it. A name has six parts, of which the
/// sixth is the family name.
enum UKList {
  /// Editions before 2022 had no column for other scripts, and were not in UTF-8.
  static func isLatinOnly(startingWith start: ArraySlice<UInt8>) -> Bool {
    start.holds("Name 6,Name 1".bytes) && start.holds(",NI Number,".bytes)
  }

  /// The CSV repeats a person for each name, date and address.
  static func read(_ rows: [HeadedRow], into list: inout PublishedList) throws {
    for row in rows {
      let type = row["designationtype", "grouptype", "individualentityship"]
      try list.add(row["uniqueid", "groupid"], isPerson: isPerson(type)) { person in
        let kind = kind(row["nametype", "aliastype"], quality: row["aliasstrength", "aliasquality"])
        person.name((1...6).map { row["name\($0)"] }, kind)
        person.name([row["namenonlatinscript"]], kind == .weakAlias ? .weakAlias : .alias)
        birth(row["dob"], of: &person)
        let numbers = [
          row["passportnumber", "passportdetails"],
          row["nationalidentifiernumber", "nationalidentificationnumber", "ninumber"],
        ]
        for number in numbers.flatMap(items) { person.document(number) }
        for state in items(row["nationalityies", "nationality"]) { person.nationality(state) }
        person.remark("Régime", row["regimename", "regime"])
        person.remark("Lieu de naissance", row["townofbirth"])
        person.remark(nil, row["position"])
        person.remark(nil, row["otherinformation"])
      }
    }
  }

  static func read(_ entry: XMLRecord, into list: inout PublishedList) throws {
    try list.add(entry["UniqueID"], isPerson: isPerson(entry["IndividualEntityShip"])) { person in
      for name in entry.all("Name") {
        person.name((1...6).map { name["Name\($0)"] }, kind(name["NameType"], quality: name["AliasStrength"]))
      }
      for name in entry.all("NameNonLatinScript") { person.name([name.text], .alias) }
      for date in entry.all("DOB") { birth(date.text, of: &person) }
      for number in entry.all("PassportNumber") + entry.all("NationalIdentifierNumber") {
        person.document(number.text)
      }
      for state in entry.all("Nationality") { person.nationality(state.text) }
      person.remark("Régime", entry["RegimeName"])
      for town in entry.all("TownOfBirth") { person.remark("Lieu de naissance", town.text) }
      for position in entry.all("Position") { person.remark(nil, position.text) }
      person.remark(nil, entry["OtherInformation"])
    }
  }

  private static func isPerson(_ type: String) -> Bool { !["entity", "ship"].contains(type.lowercased()) }

  private static func kind(_ type: String, quality: String) -> PublishedPerson.NameKind {
    type.lowercased() == "primary name" ? .main : quality.lowercased().hasPrefix("low") ? .weakAlias : .alias
  }

  /// Letters stand for what is unknown, and `15/08/19yy` is not in 2019.
  private static func birth(_ text: String, of person: inout PublishedPerson) {
    if text.lowercased().hasSuffix("y") { person.odd("Naissance", text) } else { person.birth(text) }
  }

  /// Several values in a cell are numbered: `(1) Tunisia. (2) Italy`.
  private static func items(_ cell: String) -> [String] {
    guard cell.hasPrefix("(1)") else { return [cell] }
    return ListText.parts(of: cell) { $0 == "(" || $0 == ")" }.filter {
      $0.count > 2 || Int(digits: $0) == nil
    }
    .map { $0.hasSuffix(".") ? String($0.dropLast()) : $0 }
  }
}
