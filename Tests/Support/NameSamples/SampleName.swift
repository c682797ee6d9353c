import Basics
import Files

/// One name with its real spellings, from the files in `names`.
package struct SampleName: Sendable, Equatable {
  package let arabic: String
  package let french: [String]
  package let english: [String]
  /// The matcher knows it as a common name, so it is never held out.
  package let isStarred: Bool

  package var spellings: [String] { [arabic] + french + english }
}

/// The names that people are made from, the most frequent first.
package struct NameStock: Sendable {
  package var men, women, families, easternMen, easternFamilies: [SampleName]

  package var all: [SampleName] { men + women + families + easternMen + easternFamilies }

  package static func read() throws -> NameStock {
    func read(_ file: String) throws -> [SampleName] {
      let lines = try (Path(#filePath).parent / "names/\(file).txt").readText().split(separator: "\n")
      return lines.filter { !$0.hasPrefix("#") }.map { line in
        let columns = line.drop { $0 == "*" }.split(separator: "|").map {
          $0.split(separator: ",").map(\.trimmed)
        }
        return SampleName(
          arabic: columns[0][0], french: columns[1], english: columns[2], isStarred: line.hasPrefix("*"))
      }
    }
    return try NameStock(
      men: read("men"), women: read("women"), families: read("families"), easternMen: read("eastern-men"),
      easternFamilies: read("eastern-families"))
  }

  /// Split by name, so that no spelling of a held-out name is in the tuning half.
  package var halves: (tuning: NameStock, heldOut: NameStock) {
    var random = Seeded(1)
    var tuning = self
    var heldOut = self
    for group in [\NameStock.men, \.women, \.families, \.easternMen, \.easternFamilies] {
      let names = self[keyPath: group]
      let kept = Array(names.filter { !$0.isStarred }.shuffled(using: &random).prefix(names.count / 2))
      heldOut[keyPath: group] = kept
      tuning[keyPath: group] = names.filter { !kept.contains($0) }
    }
    return (tuning, heldOut)
  }
}

extension Seeded {
  mutating func pick<Item>(_ items: [Item]) -> Item { items[number(in: items.indices)] }

  mutating func chance(_ percent: Int) -> Bool { number(in: 0..<100) < percent }

  /// By Zipf's law: the item of rank r, from 0, has a weight of about 1 / (r + offset).
  mutating func pick<Item>(_ items: [Item], offset: Int) -> Item {
    while true {
      let rank = number(in: items.indices)
      if number(in: 0..<rank + offset) < offset { return items[rank] }
    }
  }

  mutating func birthDate() -> CalendarDate {
    CalendarDate(year: number(in: 1955..<2006), month: number(in: 1..<13), day: number(in: 1..<29))!
  }
}

func wholeYear(_ year: Int) -> ClosedRange<CalendarDate> {
  CalendarDate(year: year, month: 1, day: 1)!...CalendarDate(year: year, month: 12, day: 31)!
}
