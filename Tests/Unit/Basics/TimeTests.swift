import Basics
import Testing

struct TimeTests {
  @Test(arguments: [
    ("2026-03-15T12:00:00Z", 0), ("2026-03-15t12:00:00z", 0), ("2026-03-15 13:00:00+01:00", 0),
    ("2026-03-14T23:30:00-12:30", 0), ("2026-03-15T12:00:00.5Z", 500),
    ("2026-03-15T12:00:00.123999999Z", 123),
    ("2026-03-15T11:59:60Z", 0),
  ])
  func rfc3339IsRead(text: String, milliseconds: Int) {
    #expect(Timestamp(text)?.milliseconds == 1_773_576_000_000 + milliseconds)
  }

  @Test(arguments: [
    "", "2026-03-15", "2026-03-15T12:00:00", "2026-03-15T24:00:00Z", "2026-02-30T12:00:00Z",
    "2026-03-15T12:00:00+24:00", "2026-03-15T12:00:00Z ", "2026-03-15T12:00:00.", "2026-03-15T12:00:00.Z",
    "2026-03-15T12:00:00+01x00", "2026-03-15T12:00:é",
  ])
  func otherTextIsNoTime(text: String) { #expect(Timestamp(text) == nil) }

  @Test func textComesBackAndSortsAsTimeDoes() {
    var random = Seeded(13)
    let times = (0..<300).map { _ in Timestamp(milliseconds: random.number(in: 0..<250_000_000_000_000)) }
    #expect(times.map(\.description).sorted().map { Timestamp($0) } == times.sorted())
    #expect((Timestamp.noon + .milliseconds(7)).description == "2026-03-15T12:00:00.007Z")
    #expect(Timestamp(seconds: 784_111_777).httpDate == "Sun, 06 Nov 1994 08:49:37 GMT")
  }

  @Test func onlyDaysThatExistAreDates() {
    let days = ["2024-02-29", "2000-02-29", "1900-01-01", "9999-12-31"]
    let others = [
      "1900-02-29", "2026-13-01", "2026-00-10", "2026-04-31", "2026-3-15", "+026-03-15", "٢٠-03-15", "",
    ]
    #expect((days + others).compactMap(CalendarDate.init).map(\.description) == days)
  }

  @Test(arguments: [("2026-02-28", 17), ("2026-03-01", 18), ("2028-02-29", 20)])
  func ageOfSomeoneBornOnALeapDay(today: String, age: Int) {
    #expect(CalendarDate("2008-02-29")?.years(until: CalendarDate(today)!) == age)
  }
}
