import CardModel

/// What a line may say, from the model's probabilities for each symbol at each step. A symbol lasts one step or
/// more, and a double letter has a step with no symbol in between (connectionist temporal classification).
struct Spellings {
  struct Spelling {
    /// From right to left, so a number's digits come last first.
    let symbols: String
    let probability: Double
  }

  private static let beamWidth = 12
  private static let leastProbability = 0.002

  /// For each step from the right, the probability of each symbol of the alphabet.
  let steps: [[Double]]

  /// The probability of a spelling so far, by whether the last step held its last symbol or none.
  private struct Paths {
    var inSymbol = 0.0
    var inGap = 0.0

    var total: Double { inSymbol + inGap }
  }

  /// The likeliest first, by a beam search.
  var likeliest: [Spelling] {
    var beam = [(key: [Int](), value: Paths(inGap: 1))]
    for step in steps {
      let symbols = step.indices.dropFirst().filter { step[$0] > Self.leastProbability }
      var next: [[Int]: Paths] = [:]
      for (spelt, paths) in beam {
        next[spelt, default: Paths()].inGap += paths.total * step[0]
        for symbol in symbols {
          let isRepeat = symbol == spelt.last
          if isRepeat { next[spelt, default: Paths()].inSymbol += paths.inSymbol * step[symbol] }
          next[spelt + [symbol], default: Paths()].inSymbol +=
            (isRepeat ? paths.inGap : paths.total) * step[symbol]
        }
      }
      beam = Array(next.sorted { $0.value.total > $1.value.total }.prefix(Self.beamWidth))
    }
    return beam.map {
      Spelling(symbols: String($0.key.map { CardModel.alphabet[$0] }), probability: $0.value.total)
    }
  }
}
