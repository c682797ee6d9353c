import Basics
import Crypto
import Files
import JSON

extension Command {
  static let pkiPlan = Command(
    name: "pki plan",
    summary: "Date a change of the public certificate, and refuse one that locks an app out.",
    options: [
      Option(name: "current", value: "FILE", help: "the certificate that apps see today", isRequired: true),
      Option(name: "next", value: "FILE", help: "the next one, or its request or key", isRequired: true),
      Option(name: "apps", value: "FILE", help: "the released apps and their pins", isRequired: true),
      Option(name: "switch", value: "DATE", help: "the day; by default 14 days before the current one ends"),
      .passphraseFile, .json,
    ]
  ) { invocation in
    let day = try invocation["switch"].map { text in
      guard let day = CalendarDate(text) else { throw Failure("write --switch as YYYY-MM-DD") }
      return day
    }
    let current = invocation.path("current")
    let next = invocation.path("next")
    let plan = try PinPlan(
      from: invocation.source(current), to: invocation.source(next),
      apps: ReleasedApp.all(in: invocation.path("apps")), on: day, today: Timestamp.now.day)
    let steps: [JSON] = plan.steps.map { ["step": $0.name, "date": "\($0.day)", "action": $0.action] }
    let apps: [JSON] = plan.apps.map { ["name": $0.name, "after_switch": plan.fate(of: $0)] }
    let problems = plan.problems
    let earliest = plan.earliestDay.map { "The earliest safe day is \($0)." }
    let verdict = problems.isEmpty ? ["The switch on \(plan.day) locks no app out."] : problems
    invocation.report(
      [
        "safe": problems.isEmpty, "current_pin": plan.current.pin, "next_pin": plan.next.pin,
        "switch": "\(plan.day)", "earliest_switch": plan.earliestDay?.description, "steps": steps,
        "apps": apps, "problems": problems,
      ],
      or: [
        table([("current", plan.current.pin), ("next", plan.next.pin)]),
        table(plan.steps.map { ("\($0.day)  \($0.name)", $0.action) }),
        table(plan.apps.map { ($0.name, plan.fate(of: $0).rawValue.replacing("_", with: " ")) }),
        (verdict + [earliest ?? "No day is safe as things stand."]).joined(separator: "\n"),
      ].joined(separator: "\n"))
    if !problems.isEmpty { throw Reported() }
  }
}

private struct ReleasedApp {
  let name: String
  let pins: Set<String>
  /// The first day on which the bank no longer serves it.
  let retired: CalendarDate?

  static func all(in file: Path) throws -> [ReleasedApp] {
    let root = Form(try file.readJSON5())
    let items = root.required("apps") {
      try $0.array.flatMap { $0.isEmpty ? nil : $0 }.orInvalid("must list an app")
    }
    let forms = (items ?? []).enumerated().map { Form($1, path: "apps[\($0)]") }
    let apps = forms.map { form in
      ReleasedApp(
        name: form.required("name") { try $0.asString() } ?? "",
        pins: Set(form.required("pins") { try $0.asList(of: pin) } ?? []),
        retired: form.optional("retired") {
          try $0.string.flatMap(CalendarDate.init).orInvalid("must be YYYY-MM-DD")
        })
    }
    let problems = ([root] + forms).flatMap { $0.unknownFields + $0.problems }
    guard problems.isEmpty else {
      throw Failure(problems.map { "\(file): \($0.field) \($0.reason)" }.joined(separator: "\n"))
    }
    return apps
  }

  /// OkHttp writes `sha256/` before the digest, curl `sha256//`, and Apple's and Android's settings nothing.
  private static func pin(_ value: JSON) throws -> String {
    let text = try value.asString().trimmed
    guard ["", "sha256/", "sha256//"].contains(text.dropLast(44)),
      let digest = Digest(base64: text.suffix(44))
    else { throw Form.Invalid("must hold pins as \"vitakyc pki pin\" prints them") }
    return "sha256/\(digest.base64)"
  }
}

private struct PinPlan {
  enum Fate: String, JSONValue {
    case connects, retired
    case lockedOut = "locked_out"
  }

  /// The old or the new certificate of a rotation. Before the CA has answered, the new one is only a key.
  struct Side {
    let pin: String
    /// Its own pin and those of its issuers, since an app may pin any of them.
    let pins: Set<String>
    let certificate: Certificate?

    init(_ source: PKISource) throws {
      let keys = try source.publicKeys()
      guard keys.count == 1 else { throw Failure("\(source.path) is about \(keys.count) keys; give one") }
      pin = keys[0].pin
      certificate = source.leaves.max { $0.expiry < $1.expiry }
      let chain = certificate?.chain(among: source.content.certificates) ?? []
      pins = Set([pin] + chain.compactMap { $0.publicKey?.pin })
    }
  }

  let current: Side
  let next: Side
  let apps: [ReleasedApp]
  let day: CalendarDate
  private let today: CalendarDate
  private let currentEnd: CalendarDate

  init(
    from old: PKISource, to new: PKISource, apps: [ReleasedApp], on day: CalendarDate?, today: CalendarDate
  )
    throws
  {
    _ = try old.certificates()
    current = try Side(old)
    next = try Side(new)
    self.apps = apps
    self.today = today
    currentEnd = current.certificate?.expiry.day ?? today
    self.day = day ?? max(today, currentEnd.adding(days: -14), next.certificate?.firstWholeDay ?? today)
  }

  var steps: [(name: String, day: CalendarDate, action: String)] {
    [
      ("T-60", day.adding(days: -60), "add the next pin to the app's build"),
      ("T-30", day.adding(days: -30), "release the app with both pins"),
      ("T-0", day, "switch the public proxy to the next certificate"),
      ("T+60", day.adding(days: 60), "drop the current pin from the app's build"),
    ].filter { current.pin != next.pin || $0.0 == "T-0" }
  }

  /// An app with no pin at all trusts the phone's CAs.
  func fate(of app: ReleasedApp, on other: CalendarDate? = nil) -> Fate {
    if let retired = app.retired, retired <= other ?? day { return .retired }
    return app.pins.isEmpty || !app.pins.isDisjoint(with: next.pins) ? .connects : .lockedOut
  }

  var problems: [String] { problems(on: day) }

  /// The first day on which the switch locks no app out. That can change only on the days tried here.
  var earliestDay: CalendarDate? {
    ([today, next.certificate?.firstWholeDay] + apps.map(\.retired)).compactMap { $0 }.sorted()
      .first { problems(on: $0).isEmpty }
  }

  private func problems(on day: CalendarDate) -> [String] {
    var problems = apps.filter { fate(of: $0, on: day) == .lockedOut }.map {
      "\($0.name) would be locked out on \(day): it lacks the next pin. Retire it first, or keep the key."
    }
    if apps.allSatisfy({ fate(of: $0, on: day) == .retired }) {
      problems.append("Every listed app is retired by \(day); list the release that has the next pin.")
    }
    if day < today { problems.append("\(day) is past.") }
    if day > max(currentEnd, today) {
      problems.append("The current certificate ends before, on \(currentEnd).")
    }
    if let certificate = next.certificate, day < certificate.firstWholeDay || day >= certificate.expiry.day {
      problems.append(
        "The next certificate is valid only from \(certificate.start) to \(certificate.expiry).")
    }
    return problems
  }
}

extension Certificate {
  /// The first whole day of validity, or today if the certificate is already valid.
  fileprivate var firstWholeDay: CalendarDate { start <= .now ? start.day : (start + .seconds(86_399)).day }
}

extension CalendarDate {
  fileprivate func adding(days: Int) -> CalendarDate { (startInUTC + .days(days)).day }
}
