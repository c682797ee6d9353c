import Glibc

/// How many sessions came to a place in the journey, and how many were lost there.
struct Losses: Sendable {
  private(set) var sessions = 0.0
  private(set) var lost = 0.0
  // Running sums that measure how much the days differ, without keeping each day. The last day is still open.
  private var days = 0.0
  private var squares = 0.0
  private var last = (day: Int.min, sessions: 0.0, lost: 0.0)

  /// Days come in order.
  mutating func add(sessions: Int, lost: Int, on day: Day) {
    if day.number != last.day {
      days = days + 1
      squares = allSquares
      last = (day.number, 0, 0)
    }
    let lost = Double(min(lost, sessions))
    let sessions = Double(sessions)
    self.sessions = self.sessions + sessions
    self.lost = self.lost + lost
    last.sessions = last.sessions + sessions
    last.lost = last.lost + lost
  }

  private var allSquares: Double { squares + (last.sessions > 0 ? last.lost * last.lost / last.sessions : 0) }

  /// Pearson's chi-squared for the days having one rate, with its degrees of freedom.
  var scatter: (chiSquared: Double, freedom: Double) {
    guard lost > 0, lost < sessions, case let rate = lost / sessions else { return (0, 0) }
    return ((allSquares - lost * rate) / (rate * (1 - rate)), days - 1)
  }
}

/// Compares a release with earlier ones, at one place. Each product is compared only with itself, so that a
/// shift in the mix of products is not taken for a regression.
struct Comparison {
  private struct Product {
    let sessions: Double
    let lost: Double
    let earlierSessions: Double
    let earlierLost: Double
  }

  /// Odds of loss up to this many times the earlier ones count as no worse: customers differ from month to month.
  private static let tolerance = 1.1
  /// The odds ratios, beyond the tolerance, that a bad release might have. They are taken as equally likely.
  private static let alternatives = [1.1, 1.2, 1.4, 1.8, 2.5, 4, 10]

  private var products: [Product] = []
  /// Overdispersion: how many times more the earlier releases vary from day to day than chance explains.
  private let dispersion: Double
  private(set) var sessions = 0.0
  private(set) var lost = 0.0
  private(set) var earlierSessions = 0.0
  /// What the release would have lost at the earlier rates.
  private(set) var expected = 0.0

  /// Both are by product.
  init(_ release: [String: Losses], with earlier: [[String: Losses]]) {
    var chiSquared = 0.0
    var freedom = 0.0
    for (product, own) in release {
      var count = 0.0
      var losses = 0.0
      for other in earlier {
        guard let other = other[product], case let scatter = other.scatter else { continue }
        count = count + other.sessions
        losses = losses + other.lost
        chiSquared = chiSquared + scatter.chiSquared
        freedom = freedom + scatter.freedom
      }
      guard count > 0 else { continue }
      products.append(
        Product(sessions: own.sessions, lost: own.lost, earlierSessions: count, earlierLost: losses))
      sessions = sessions + own.sessions
      lost = lost + own.lost
      earlierSessions = earlierSessions + count
      expected = expected + own.sessions * losses / count
    }
    dispersion = freedom > 0 ? max(1, chiSquared / freedom) : 1
  }

  /// The likelihood ratio of the release being worse against its not being so. For a release that is no worse,
  /// the chance that this ever reaches k is at most about 1/k, however often it is computed.
  var evidence: Double {
    guard lost > expected else { return 0 }
    let harmless = logLikelihood(Self.tolerance)
    let ratios = Self.alternatives.map { exp((logLikelihood(Self.tolerance * $0) - harmless) / dispersion) }
    return ratios.reduce(0, +) / Double(ratios.count)
  }

  /// The log-likelihood of the observed losses at this odds ratio, with the earlier rates that fit it best.
  private func logLikelihood(_ odds: Double) -> Double {
    products.reduce(0) { sum, product in
      // The release's share of all losses at these odds is the root of a quadratic.
      let all = product.lost + product.earlierLost
      let linear = product.earlierSessions - all + odds * (product.sessions + all)
      let constant = odds * product.sessions * all
      let share = 2 * constant / (linear + sqrt(max(0, linear * linear + 4 * (1 - odds) * constant)))
      return sum + Self.logLikelihood(product.lost, of: product.sessions, expecting: share)
        + Self.logLikelihood(product.earlierLost, of: product.earlierSessions, expecting: all - share)
    }
  }

  private static func logLikelihood(_ lost: Double, of sessions: Double, expecting expected: Double) -> Double
  {
    let rate = min(max(expected / sessions, 1e-12), 1 - 1e-12)
    return lost * log(rate) + (sessions - lost) * log1p(-rate)
  }
}
