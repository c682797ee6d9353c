// Prometheus metrics. A `Meter` is a counter or a gauge, a `Histogram` counts values by bucket, and
// `Registry` writes them all in the text format.
import Basics
import Synchronization

/// Something that Prometheus can read. Label values are our own words, never a caller's.
package protocol Instrument: Sendable {
  var exposition: String { get }
}

/// The instruments of this process.
package enum Registry {
  private static let instruments = Mutex<[any Instrument]>([])

  package static func add(_ added: [any Instrument]) { instruments.withLock { $0 += added } }

  /// Prometheus's text format.
  package static var exposition: String { instruments.withLock { $0 }.map(\.exposition).joined() }
}

/// A counter or a gauge, with one value for each set of label values.
package final class Meter: Instrument {
  private let family: Family
  private let values: Mutex<[[String]: Double]>

  /// A series that starts at zero lets an alert see its very first increase.
  package init(counter name: String, _ help: String, labels: [String] = [], starting: [[String]] = []) {
    family = Family(name: name, type: "counter", help: help, labels: labels)
    values = Mutex(Dictionary((labels.isEmpty ? [[]] : starting).map { ($0, 0) }) { $1 })
  }

  package init(gauge name: String, _ help: String, labels: [String] = []) {
    family = Family(name: name, type: "gauge", help: help, labels: labels)
    values = Mutex([:])
  }

  package func add(_ amount: Int = 1, to labels: String...) {
    values.withLock { $0[labels, default: 0] += Double(amount) }
  }

  /// Nil takes the series away.
  package func set(_ value: Double?, for labels: String...) { values.withLock { $0[labels] = value } }

  /// Every series at once, so that a scrape never sees some of the old with some of the new.
  package func replace(with series: [[String]: Double]) { values.withLock { $0 = series } }

  package var exposition: String {
    family.exposition(of: values.withLock { $0 }) { family.sample("", $0, $1) }
  }
}

package final class Histogram: Instrument {
  private struct Series {
    /// One for each bound, and one for what is above them all.
    var counts: [Int]
    var sum = 0.0
  }

  package static let secondBounds = [
    0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60,
  ]

  private let family: Family
  private let bounds: [Double]
  private let series = Mutex<[[String]: Series]>([:])

  package init(_ name: String, _ help: String, bounds: [Double] = secondBounds, labels: [String] = []) {
    family = Family(name: name, type: "histogram", help: help, labels: labels)
    self.bounds = bounds
  }

  package func observe(_ value: Double, for labels: String...) {
    let bucket = bounds.firstIndex { value <= $0 } ?? bounds.count
    series.withLock { all in
      let position = all.index(forKey: labels)
      if position == nil { all[labels] = Series(counts: Array(repeating: 0, count: bounds.count + 1)) }
      let found = position ?? all.index(forKey: labels)!
      all.values[found].counts[bucket] += 1
      all.values[found].sum += value
    }
  }

  package var exposition: String {
    family.exposition(of: series.withLock { $0 }) { labels, series in
      var total = 0.0
      let buckets = zip(bounds.map(Family.text) + ["+Inf"], series.counts).map { bound, count in
        total += Double(count)
        return family.sample("_bucket", labels, total, bound: bound)
      }
      return buckets.joined() + family.sample("_sum", labels, series.sum)
        + family.sample("_count", labels, total)
    }
  }
}

private struct Family {
  let name: String
  let type: String
  let help: String
  let labels: [String]

  func exposition<Value>(of series: [[String]: Value], samples: ([String], Value) -> String) -> String {
    "# HELP \(name) \(help)\n# TYPE \(name) \(type)\n"
      + series.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map(samples).joined()
  }

  func sample(_ suffix: String, _ values: [String], _ value: Double, bound: String? = nil) -> String {
    let pairs = zip(labels, values).map { "\($0)=\"\($1)\"" } + (bound.map { ["le=\"\($0)\""] } ?? [])
    return "\(name)\(suffix)\(pairs.isEmpty ? "" : "{\(pairs.joined(separator: ","))}") \(Self.text(value))\n"
  }

  static func text(_ value: Double) -> String { Int(exactly: value).map(String.init) ?? String(value) }
}
