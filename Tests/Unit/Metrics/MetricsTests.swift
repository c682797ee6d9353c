import Metrics
import Testing

struct MetricsTests {
  private func samples(_ instrument: some Instrument) -> [Substring] {
    instrument.exposition.split(separator: "\n").filter { !$0.hasPrefix("#") }
  }

  @Test func aCounterShowsItsKnownSeriesFromZero() {
    let counter = Meter(counter: "calls", "Calls.", labels: ["kind"], starting: [["b"]])
    counter.add(2, to: "a")
    #expect(counter.exposition.hasPrefix("# HELP calls Calls.\n# TYPE calls counter\n"))
    #expect(samples(counter) == [#"calls{kind="a"} 2"#, #"calls{kind="b"} 0"#])
  }

  @Test func aGaugeWithNoValueHasNoSample() {
    let gauge = Meter(gauge: "age", "Age.")
    gauge.set(1.5)
    #expect(samples(gauge) == ["age 1.5"])
    gauge.set(nil)
    #expect(samples(gauge) == [])
  }

  @Test func bucketsAreCumulativeAndIncludeTheirBound() {
    let histogram = Histogram("t", "Time.", bounds: [1, 2])
    for value in [1, 1.5, 9] { histogram.observe(value) }
    #expect(
      samples(histogram) == [
        #"t_bucket{le="1"} 1"#, #"t_bucket{le="2"} 2"#, #"t_bucket{le="+Inf"} 3"#, "t_sum 11.5", "t_count 3",
      ])
  }
}
