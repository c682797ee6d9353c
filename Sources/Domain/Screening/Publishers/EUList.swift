/// The European Union's consolidated list of financial sanctions, in the formats numbered 1.1.
enum EUList {
  /// Its XML holds nearly everything in attributes.
  static let attributes = [
    "sanctionEntity": ["logicalId", "euReferenceNumber"], "subjectType": ["code"],
    "regulation": ["programme"],
    "nameAlias": ["wholeName", "firstName", "middleName", "lastName", "strong", "function"],
    "birthdate": ["birthdate", "year", "yearRangeFrom", "yearRangeTo", "circa", "city"],
    "identification": ["number", "latinNumber"], "citizenship": ["countryIso2Code"],
  ]

  /// The CSV has a row for each name, date, document and nationality.
  static func read(_ rows: [HeadedRow], into list: inout PublishedList) throws {
    for row in rows {
      let type = row["entitysubjecttype", "entitysubjecttypeclassificationcode"]
      let reference = first(of: row["entityeureferencenumber"], row["entitylogicalid"])
      try list.add(reference, isPerson: isPerson(type)) { person in
        let parts = [row["namealiasfirstname"], row["namealiasmiddlename"], row["namealiaslastname"]]
        name(row["namealiaswholename"], parts: parts, isWeak: false, of: &person)
        person.birth(
          birth(
            first(of: row["birthdatebirthdate"], row["birthdateyear"]), circa: row["birthdatecirca"],
            span: [row["birthdateyearrangefrom"], row["birthdateyearrangeto"]]))
        person.document(row["identificationnumber"])
        person.document(row["identificationlatinnumber"])
        person.nationality(row["citizenshipcountryiso2code"])
        person.remark("Régime", row["entityregulationprogramme"])
        person.remark("Lieu de naissance", row["birthdatecity"])
        person.remark(nil, row["namealiasfunction"])
        person.remark(nil, row["entityremark"])
      }
    }
  }

  static func read(_ entity: XMLRecord, into list: inout PublishedList) throws {
    let type = entity.all("subjectType").first?["code"] ?? ""
    try list.add(first(of: entity["euReferenceNumber"], entity["logicalId"]), isPerson: isPerson(type)) {
      person in
      for regulation in entity.all("regulation") { person.remark("Régime", regulation["programme"]) }
      for alias in entity.all("nameAlias") {
        let parts = [alias["firstName"], alias["middleName"], alias["lastName"]]
        name(alias["wholeName"], parts: parts, isWeak: alias["strong"] == "false", of: &person)
        person.remark(nil, alias["function"])
      }
      for date in entity.all("birthdate") {
        person.birth(
          birth(
            first(of: date["birthdate"], date["year"]), circa: date["circa"],
            span: [date["yearRangeFrom"], date["yearRangeTo"]]))
        person.remark("Lieu de naissance", date["city"])
      }
      for document in entity.all("identification") {
        person.document(document["number"])
        person.document(document["latinNumber"])
      }
      for state in entity.all("citizenship") { person.nationality(state["countryIso2Code"]) }
      person.remark(nil, entity["remark"])
    }
  }

  private static func isPerson(_ type: String) -> Bool { ["p", "person", ""].contains(type.lowercased()) }

  private static func first(of values: String...) -> String { values.first { !$0.isEmpty } ?? "" }

  /// No name is marked as the main one, so the first stands for it.
  private static func name(_ whole: String, parts: [String], isWeak: Bool, of person: inout PublishedPerson) {
    person.name(whole.isEmpty ? parts : [whole], isWeak ? .weakAlias : .alias)
  }

  private static func birth(_ date: String, circa: String, span: [String]) -> String {
    let written = first(of: date, span.filter { !$0.isEmpty }.joined(separator: " to "))
    return ["true", "yes"].contains(circa.lowercased()) && !written.isEmpty ? "circa \(written)" : written
  }
}
