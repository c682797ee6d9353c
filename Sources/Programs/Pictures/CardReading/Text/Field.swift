import JSON

/// What one line of a card was read as.
package struct Field: Sendable, JSONValue {
  private static let sureProbability = 0.9
  /// A name may hold any letter anywhere, so an unknown typeface spreads its probability over many spellings.
  private static let plausibleName = 0.01
  /// The wrong number or date that someone declares is often one digit away, so a doubt must be real.
  private static let plausibleDigits = 0.1
  private static let mostCandidates = 6

  static let absent = Field(text: nil, candidates: [], box: nil)

  /// Nil unless it is sure.
  package private(set) var text: String?
  /// The readings that are plausible, the likeliest first. They can confirm a declared value, but never give one.
  package let candidates: [String]
  package let box: Box?

  /// With its candidates only, when something other than the letters' shapes puts it in doubt.
  var doubted: Field { Field(text: nil, candidates: candidates, box: box) }

  package var json: JSON {
    let place = box.map {
      [$0.across.lowerBound, $0.down.lowerBound, $0.across.length, $0.down.length].map {
        ($0 * 1000).rounded(.down) / 1000
      }
    }
    return .withNulls(["text": text, "candidates": candidates, "box": place])
  }
}

extension Field {
  /// The values that several looks at one line gave, with their probabilities.
  struct Tally {
    /// Arabic has gaps inside its words, so values that differ only in their spaces are counted together.
    private var readings: [(text: String, letters: String, total: Double)] = []
    private var looks = 0.0

    /// The likeliest value's probability.
    var lead: Double { (readings.map(\.total).max() ?? 0) / max(1, looks) }

    mutating func add(_ spellings: [Spellings.Spelling], as value: (PrintedLine) -> String?) {
      looks += 1
      for spelling in spellings {
        guard let text = value(PrintedLine(spelling.symbols)) else { continue }
        let letters = text.filter { $0 != " " }
        if let known = readings.firstIndex(where: { $0.letters == letters }) {
          readings[known].total += spelling.probability
        } else {
          readings.append((text, letters, spelling.probability))
        }
      }
    }

    func field(in box: Box) -> Field {
      let plausible = readings.filter {
        $0.total / looks >= ($0.text.contains(where: \.isNumber) ? plausibleDigits : plausibleName)
      }
      let candidates = plausible.sorted { $0.total > $1.total }.prefix(mostCandidates).map(\.text)
      return Field(text: lead >= sureProbability ? candidates.first : nil, candidates: candidates, box: box)
    }
  }
}
