/// OpenSanctions' simplified CSV, `targets.simple.csv`.
enum OpenSanctionsList {
  /// A `LegalEntity` is one of which the source does not say whether it is a person.
  private static let people = ["Person", "LegalEntity", ""]

  static func read(_ rows: [HeadedRow], into list: inout PublishedList) throws {
    for row in rows {
      try list.add(row["id"], isPerson: people.contains(row["schema"])) { person in
        person.name([row["name"]], .main)
        for alias in values(in: row["aliases"]) { person.name([alias], .alias) }
        for date in values(in: row["birthdate"]) { person.birth(date) }
        // An entry's own Wikidata number is among them, and has the form of a Tunisian passport's.
        for number in values(in: row["identifiers"]) where number != row["id"] { person.document(number) }
        for country in values(in: row["countries"]) { person.nationality(country) }
        person.remark("Source", row["dataset"])
        person.remark("Régime", row["sanctions"])
      }
    }
  }

  /// A cell is itself a line of CSV, with semicolons.
  private static func values(in cell: String) -> [String] {
    var isQuoted = false
    let values = ListText.parts(of: cell) { scalar in
      if scalar == "\"" { isQuoted.toggle() }
      return scalar == ";" && !isQuoted
    }
    return values.map { $0.filter { $0 != "\"" } }
  }
}
