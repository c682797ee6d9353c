import Basics
import Onboarding

/// What one session adds to the funnel. It is worked out from all its events, so neither their order of arrival
/// nor their number matters.
package struct Journey: Sendable {
  package struct Event: Sendable {
    let name: String
    let happenedAt: Timestamp
    let receivedAt: Timestamp
    let origin: Origin
    let step: StepName?
    /// Its error code, capture type or endpoint.
    let word: String?
    let milliseconds: Int?

    package init(
      _ name: String, happenedAt: Timestamp, receivedAt: Timestamp, origin: Origin, step: StepName? = nil,
      word: String? = nil, milliseconds: Int? = nil
    ) {
      self.name = name
      self.happenedAt = happenedAt
      self.receivedAt = receivedAt
      self.origin = origin
      self.step = step
      self.word = word
      self.milliseconds = milliseconds
    }
  }

  /// Releases are compared on what each session did in its first hour, by the appliance's clock. Over a longer
  /// time, an old release would gain from customers who come back, and a new one would lose from those who have
  /// not finished.
  static let trial = Duration.minutes(60)

  package let cohort: Cohort
  package private(set) var counts = Counts()
  /// When its first hour ends and it must be counted again; nil if that is past.
  package let judgedAt: Timestamp?

  /// Nil without events.
  package init?(_ unordered: [Event], in zone: TimeZone?, at now: Timestamp) {
    let events = unordered.sorted { $0.happenedAt < $1.happenedAt }
    // An app may set the SDK up days before its customer opens an account.
    guard let first = events.first(where: { $0.name != "sdk.initialized" }) ?? events.first,
      let arrival = events.map(\.receivedAt).min()
    else { return nil }
    func earliest(_ part: (Origin) -> String) -> String {
      guard part(first.origin).isEmpty else { return part(first.origin) }
      return events.map { part($0.origin) }.first { !$0.isEmpty } ?? ""
    }
    let origin = Origin(
      product: first.origin.product, platform: earliest(\.platform), sdkVersion: earliest(\.sdkVersion),
      appVersion: earliest(\.appVersion))
    cohort = Cohort(day: Day(of: first.happenedAt, in: zone), origin: origin)
    let end = arrival + Self.trial
    // Events that arrive a day late describe a visit that is over. A smaller delay may only be the phone's
    // clock.
    judgedAt = now < end && events.contains { $0.receivedAt - $0.happenedAt < .days(1) } ? end : nil

    counts[.sessions(.started)] = 1
    for event in events { count(event) }
    for step in Slot.steps where counts[.step(step, .started)] > counts[.step(step, .completed)] {
      counts[.step(step, .dropped)] = 1
      counts[.step(step, .underWay)] = judgedAt != nil && counts[.sessions(.cancelled)] == 0 ? 1 : 0
    }
    if judgedAt == nil { judge(events.filter { $0.receivedAt <= end }) }
  }

  private mutating func count(_ event: Event) {
    switch (event.name, event.step) {
    case ("session.submitted", _): counts[.sessions(.submitted)] = 1
    case ("session.cancelled", _): counts[.sessions(.cancelled)] = 1
    case ("step.started", let step?): counts[.step(step, .started)] = 1
    case ("step.completed", let step?) where counts[.step(step, .completed)] == 0:
      counts[.step(step, .completed)] = 1
      if let time = event.milliseconds { counts[.duration(of: step, band: Bands.band(of: time))] = 1 }
    case ("step.error", _): count(Slot.mishaps(.error, event.word, at: event.step))
    case ("capture.quality.low", _): count(Slot.mishaps(.poorCapture, event.word))
    case ("network.retry", _): count(Slot.mishaps(.retry, event.word))
    case ("liveness.detected", _), ("liveness.failed", _): count(Slot.mishaps(.liveness, event.name))
    default: break
    }
  }

  private mutating func count(_ mishap: (sessions: Slot, events: Slot)) {
    counts[mishap.sessions] = 1
    counts[mishap.events] += 1
  }

  private mutating func judge(_ events: [Event]) {
    let starts = events.filter { $0.name == "step.started" }
    let ends = events.filter { $0.name == "step.completed" }
    for step in starts.compactMap(\.step) {
      counts[.step(step, .tried)] = 1
      counts[.step(step, .failed)] = ends.contains { $0.step == step } ? 0 : 1
    }
    // An app that crashes while a step opens never reports that the step started.
    func order(_ event: Event) -> (Timestamp, Int, Int) {
      (
        event.happenedAt, Slot.steps.firstIndex { $0 == event.step } ?? -1,
        event.name == "step.started" ? 0 : 1
      )
    }
    guard !events.contains(where: { $0.name == "session.submitted" }),
      let last = (starts + ends).max(by: { order($0) < order($1) }), last.name == "step.completed",
      let step = last.step
    else { return }
    counts[.step(step, .stoppedAfter)] = counts[.step(step, .tried)]
  }
}
