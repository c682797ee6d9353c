import Basics

extension BirthReader {
  /// What can be kept of a cell that is not read as a whole: its good dates, and the year of each other one. Empty if
  /// any has no year, since the dates that remain could then clear the very person who is listed.
  static func salvaging(_ text: String, thisYear: Int) -> [WrittenBirth] {
    guard text.utf8.count <= 1000 else { return [] }
    let isLunar = ListText.words(of: text).contains { ["hijri", "hegire", "هجري"].contains($0) }
    var births: [WrittenBirth] = []
    for part in ListText.parts(of: text, between: ",;()،؛".unicodeScalars.contains)
    where part.utf8.contains(where: \.isDigit) {
      if let read = try? BirthReader(part, thisYear: thisYear) {
        births += read.births
        continue
      }
      let numbers = part.utf8.split { !$0.isDigit }
      // "1970-75" is not 1970.
      guard numbers.count == 3 || numbers.last?.count == 4 else { return [] }
      for year in numbers.filter({ $0.count == 4 }).compactMap({ Int(Bytes($0).text) }) {
        let spans = gregorianYears(of: year, isLunar: isLunar).compactMap {
          try? BirthReader($0, thisYear: thisYear)
        }
        guard !spans.isEmpty else { return [] }
        births += spans.flatMap(\.births)
      }
    }
    return births
  }

  /// A year from the Hijra is a lunar one, or a solar one in Iran and Afghanistan. Either overlaps two of ours.
  private static func gregorianYears(of year: Int, isLunar: Bool) -> [String] {
    guard (1300..<1500).contains(year) else { return ["\(year)"] }
    let lunar = Int(Double(year) * 0.970224 + 621.5774)
    return (isLunar ? [lunar] : [lunar, year + 621]).map { "\($0) to \($0 + 1)" }
  }
}
