import Glibc

/// The pairs of pictures and the errors among them, for each pair of people or each person.
struct Tally {
  struct People: Hashable {
    let first: Int
    let second: Int
  }

  private(set) var total = Rate()
  private var rates: [People: Rate] = [:]

  mutating func add(_ people: People, isError: Bool) {
    rates[people, default: Rate()].pairs += 1
    rates[people, default: Rate()].errors += isError ? 1 : 0
    total.pairs += 1
    total.errors += isError ? 1 : 0
  }

  /// What the rate stays under, with 95% confidence. Pairs that share a person are not independent, so it is people
  /// who are drawn again, with replacement. That says too little when errors are few, so the bound is never below
  /// the exact one, with each person or pair of people counted as one try.
  func upperBound(people: Int) -> Double {
    let groups = Array(rates)
    // The same seed each time, so that the same folder gives the same report.
    var seed: [UInt16] = [1, 2, 3]
    var shares: [Double] = []
    while shares.count < 1000 {
      var draws = [Int](repeating: 0, count: people)
      for _ in 0..<people { draws[Int(erand48(&seed) * Double(people))] += 1 }
      var drawn = Rate()
      for (pair, rate) in groups {
        let weight = draws[pair.first] * (pair.first == pair.second ? 1 : draws[pair.second])
        drawn.errors += weight * rate.errors
        drawn.pairs += weight * rate.pairs
      }
      if drawn.pairs > 0 { shares.append(drawn.share) }
    }
    let errors = Int((total.share * Double(groups.count)).rounded(.up))
    return max(shares.sorted()[950], Self.exactBound(errors: errors, tries: groups.count))
  }

  /// Clopper and Pearson's bound: the rate at which so few errors would be seen one time in twenty.
  static func exactBound(errors: Int, tries: Int) -> Double {
    func logFactorial(_ number: Int) -> Double { lgamma(Double(number + 1)).0 }
    func chanceOfSoFew(at rate: Double) -> Double {
      (0...errors).reduce(0) { chance, seen in
        let ways = logFactorial(tries) - logFactorial(seen) - logFactorial(tries - seen)
        return chance + exp(ways + Double(seen) * log(rate) + Double(tries - seen) * log1p(-rate))
      }
    }
    var low = 0.0
    var high = 1.0
    for _ in 0..<40 {
      let middle = (low + high) / 2
      if chanceOfSoFew(at: middle) > 0.05 { low = middle } else { high = middle }
    }
    return high
  }
}
