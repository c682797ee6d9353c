import Basics
import Files
import Glibc
import NameSamples
import Screening

// With `--tuning`, it uses the tuning half and other seeds, and shows what went wrong.
let isTuning = CommandLine.arguments.contains("--tuning")
let seed: UInt64 = isTuning ? 100 : 200
let stock = try NameStock.read()

func percent(_ part: Int, of whole: Int) -> String { "\(Double(part * 10_000 / whole) / 100)%" }
func milliseconds(_ time: Duration) -> String { "\((time / .microseconds(10)).rounded() / 100) ms" }
func text(_ subject: Subject) -> String { "\(subject.names[0].given) / \(subject.names[0].family)" }

func residentBytes() throws -> Int {
  let pages = try Path("/proc/self/statm").read().text.split(separator: " ")[1]
  return (Int(pages) ?? 0) * Int(getpagesize())
}

/// Processor time, which other work on the machine disturbs less than it does the clock.
func timed<Value>(_ work: () -> Value) -> (value: Value, time: Duration) {
  let start = clock()
  return (work(), .microseconds(clock() - start))
}

func summary(_ times: [Duration]) -> String {
  let times = times.sorted()
  return
    "median \(milliseconds(times[times.count / 2])), p99 \(milliseconds(times[times.count * 99 / 100])), "
    + "slowest \(milliseconds(times[times.count - 1]))"
}

let half = isTuning ? stock.halves.tuning : stock.halves.heldOut
print(
  "\(stock.all.count) names in \(Set(stock.all.flatMap(\.spellings)).count) spellings; \(half.all.count) used"
)
let trial = RecallTrial(half, count: 5000, seed: seed)
for withBirthDates in [true, false] {
  let misses = trial.misses(withBirthDates: withBirthDates)
  let count = trial.cases.count
  print(
    "Recall", withBirthDates ? "with birth dates:" : "by names alone:",
    percent(count - misses.count, of: count))
  let share = count / RecallTrial.Variation.allCases.count
  for variation in RecallTrial.Variation.allCases {
    let own = misses.filter { $0.variation == variation }
    print("  \(variation)", percent(share - own.count, of: share))
    guard isTuning, !withBirthDates else { continue }
    for miss in own.prefix(20) { print("    \(text(miss.customer)) ≠ \(miss.listed.names)") }
  }
}

let mixes = [(150, 0, 0), (150, 850, 0), (1000, 0, 0), (1000, 19_000, 80_000), (100_000, 0, 0)]
for (tunisian, otherArab, foreign) in mixes {
  // A short list is drawn ten times, since a single Mohamed Trabelsi on it moves the rate.
  let draws: UInt64 = tunisian + otherArab > 1000 ? 1 : 10
  var count = 0
  var whole = 0
  var strong = 0
  var alone = 0
  var namesakes = 0
  print("\(tunisian) Tunisian, \(otherArab) other Arab and \(foreign) other entries")
  for draw in 0..<draws {
    let start = try residentBytes()
    var population = Population(
      stock, tunisian: tunisian, otherArab: otherArab, foreign: foreign, seed: seed + draw)
    let list = population.list
    let before = try residentBytes()
    let (screener, buildTime) = timed { Screener([list]) }
    let indexSize = try residentBytes() - before
    let customers = population.customers(1000)
    var times: [Duration] = []
    for customer in customers {
      let (hits, time) = timed { screener.hits(for: customer.subject) }
      times.append(time)
      let byName = screener.hits(for: Subject(names: customer.subject.names))
      count += 1
      whole += hits.isEmpty ? 0 : 1
      strong += hits.first?.isStrong == true ? 1 : 0
      alone += byName.isEmpty ? 0 : 1
      namesakes += customer.hasNamesake ? 1 : 0
      if isTuning, tunisian + otherArab == 150, draw < 2, !customer.hasNamesake, let hit = byName.first {
        print("    \(text(customer.subject)) = \(hit.person.names[0]) \(hit.score * 4 / 3)")
      }
    }
    guard draws == 1 else { continue }
    print("  index built in \(milliseconds(buildTime))")
    // Only the first long list tells, since the next reuses its memory.
    if foreign > 0 {
      print("  resident: index \(indexSize >> 20) MiB, entries \((before - start) >> 20) MiB")
    }
    print("  a customer:", summary(times))
    let hostile = [
      String(repeating: "a b ", count: 37), String(repeating: "x", count: 150),
      "Mohamed Ahmed Ali Youssef Salah Omar Hassen Houcine Abdallah Trabelsi",
    ]
    print(
      "  hostile names:",
      summary(hostile.map { name in timed { screener.hits(for: Subject(names: [(name, name)])) }.time }))
  }
  print(
    "  flagged \(percent(whole, of: count)), strongly \(percent(strong, of: count)); by names alone",
    "\(percent(alone, of: count)); true namesakes \(percent(namesakes, of: count))")
}
