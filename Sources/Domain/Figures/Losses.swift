import Glibc

/// How many sessions came to a place in the journey, and how many were lost there.
struct Losses: Sendable {
  private(set) var sessions = 0.0
  private(set) var lost = 0.0
  // Enough to tell how much the days differ, without keeping them. The last day is still open.
  private var days = 0.0
  private var squares = 0.0
  private var last = (day: Int.min, sessions: 0.0, lost: 0.0)

  /// Days come in order.
  mutating func add(sessions: Int, lost: Int, on day: Day) {
    if day.number != last.day { (days, squares, last) = (days + 1, allSquares, (day.number, 0, 0)) }
    let (sessions, lost) = (Double(sessions), Double(min(lost, sessions)))
    (self.sessions, self.lost) = (self.sessions + sessions, self.lost + lost)
    (last.sessions, last.lost) = (last.sessions + sessions, last.lost + lost)
  }

  private var allSquares: Double { squares + (last.sessions > 0 ? last.lost * last.lost / last.sessions : 0) }

  /// Pearson's chi-squared for the days having one rate, with its degrees of freedom.
  var scatter: (chiSquared: Double, freedom: Double) {
    guard lost > 0, lost < sessions, case let rate = lost / sessions else { return (0, 0) }
    return ((allSquares - lost * rate) / (rate * (1 - rate)), days - 1)
  }
}

/// A release against those before it, at one place. Each product is held against itself, so that a shift from
/// one product to another is no evidence.
struct Comparison {
  private struct Product {
    let sessions: Double
    let lost: Double
    let earlierSessions: Double
    let earlierLost: Double
  }

  /// Odds of loss up to this many times the earlier ones count as no worse: customers differ from month to month.
  private static let tolerance = 1.1
  /// How much worse than that a bad release might be. Each is taken to be as likely as the others.
  private static let alternatives = [1.1, 1.2, 1.4, 1.8, 2.5, 4, 10]

  private var products: [Product] = []
  /// How many times more the earlier releases vary from day to day than chance would have them.
  private let dispersion: Double
  private(set) var sessions = 0.0
  private(set) var lost = 0.0
  private(set) var earlierSessions = 0.0
  /// What the release would have lost at the earlier rates.
  private(set) var expected = 0.0

  /// Both are by product.
  init(_ release: [String: Losses], with earlier: [[String: Losses]]) {
    var (chiSquared, freedom) = (0.0, 0.0)
    for (product, own) in release {
      var (count, losses) = (0.0, 0.0)
      for other in earlier {
        guard let other = other[product], case let scatter = other.scatter else { continue }
        (count, losses) = (count + other.sessions, losses + other.lost)
        (chiSquared, freedom) = (chiSquared + scatter.chiSquared, freedom + scatter.freedom)
      }
      guard count > 0 else { continue }
      products.append(
        Product(sessions: own.sessions, lost: own.lost, earlierSessions: count, earlierLost: losses))
      (sessions, lost) = (sessions + own.sessions, lost + own.lost)
      (earlierSessions, expected) = (earlierSessions + count, expected + own.sessions * losses / count)
    }
    dispersion = freedom > 0 ? max(1, chiSquared / freedom) : 1
  }

  /// How many times likelier the losses are if the release is worse than if it is not. For a release that is no
  /// worse, the chance that such a ratio ever reaches k is about 1/k at most, however often it is looked at.
  var evidence: Double {
    guard lost > expected else { return 0 }
    let harmless = logLikelihood(Self.tolerance)
    let ratios = Self.alternatives.map { exp((logLikelihood(Self.tolerance * $0) - harmless) / dispersion) }
    return ratios.reduce(0, +) / Double(ratios.count)
  }

  /// Of the losses seen, at this ratio of odds and the earlier rates that suit it best.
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
