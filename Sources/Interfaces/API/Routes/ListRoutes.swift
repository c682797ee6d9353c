import Basics
import EventLoop
import HTTP
import JSON
import Onboarding
import Screening
import Synchronization
import Tables

/// The sanctions and PEP lists, for the compliance team.
enum ListRoutes {
  private static let base = "/kyc/v1/lists"
  /// A file can take a core for seconds, and hundreds of megabytes, so a process takes one at a time.
  private static let isImporting = Atomic(false)
  private static let importParameters = [
    "kind", "locale", "dry_run", "allow_shrinking", "columns", "headings", "dates", "sheet",
  ]

  static var all: [Route] {
    [
      Route("GET", base, .compliance, query: ["history"], show),
      Route("PUT", "\(base)/{name}", .compliance, query: importParameters, put),
      Route("DELETE", "\(base)/{name}", .compliance, remove),
    ]
  }

  private static func show(_ call: Call) async throws -> Response {
    .json(try await call.useCases.lists.overview(withHistory: call.flag("history")))
  }

  private static func put(_ call: Call) async throws -> Response {
    let (name, options) = (call.parameters[0], try call.listOptions())
    guard ListImport.isName(name) else { throw Refusal(.invalid, field: "name", ListImport.nameRule) }
    let kind = call.head.query("kind").map(WatchList.Kind.init)
    if case .some(nil) = kind { throw Refusal(.invalid, field: "kind", "must be sanctions or pep") }
    let wording = Wording(isFrench: call.head.query("locale")?.lowercased().hasPrefix("fr") == true)
    let (isDryRun, allowsShrinking) = (try call.flag("dry_run"), try call.flag("allow_shrinking"))
    let expected = try call.expectedList()
    guard call.head.headers["content-type"]?.lowercased().hasPrefix("multipart/") != true else {
      throw Refusal(.unsupportedMedia, "Send the file itself as the body, not a form.")
    }
    guard !isImporting.exchange(true, ordering: .acquiring) else {
      throw Refusal(
        .unavailable, "Another list is being imported; try again shortly.", retryAfter: .seconds(2))
    }
    defer { isImporting.store(false, ordering: .releasing) }
    do {
      let file = try await read(call.body.collect(limit: ListFile.mostBytes), options, wording)
      var list = ListImport(name: name, people: file.people)
      (list.kind, list.isDryRun, list.allowsShrinking) = (kind ?? nil, isDryRun, allowsShrinking)
      list.expected = expected
      var reply = try await call.useCases.lists.put(list, by: call.actor).json(isDryRun: isDryRun)
      reply["reading"] = file.reading
      reply["reading"]["format"] = wording.of(file.format).json
      reply["reading"]["notes"] = file.notes.map(wording.of).json
      return .json(reply)
    } catch ListImport.Refusal.tooManyLists {
      throw Refusal(.stateConflict, wording.refusal("\(ListImport.Refusal.tooManyLists)"))
    } catch ListImport.Refusal.superseded {
      throw Refusal(.preconditionFailed, "The list in force is not the one expected; preview the file again.")
    } catch let refusal as ListImport.Refusal {
      let reason = wording.isFrench ? wording.of("\(refusal)") : "is needed, as \(refusal)"
      let problem = Form.Problem(field: "allow_shrinking", reason: reason)
      throw Refusal(.stateConflict, wording.refusal("\(refusal)"), problems: [problem])
    }
  }

  private static func read(_ bytes: Bytes, _ options: ListOptions, _ wording: Wording) async throws
    -> ListFile
  {
    do {
      return try await offLoop {
        try ListFile(bytes, options: options, thisYear: CalendarDate(inUTC: .now).year)
      }
    } catch let bad as BadFile {
      let kind: Refusal.Kind =
        switch bad.kind {
        case .invalid: .invalid
        case .unsupported: .unsupportedMedia
        case .tooLarge: .tooLarge
        }
      let problems = bad.problems.map {
        Form.Problem(field: $0.place.map(wording.of) ?? "body", reason: wording.of($0.cause))
      }
      throw Refusal(
        kind, wording.refusal(bad.problems[0].cause, at: bad.problems[0].place), problems: problems)
    }
  }

  private static func remove(_ call: Call) async throws -> Response {
    guard let list = try await call.useCases.lists.remove(call.parameters[0], by: call.actor)
    else {
      throw Refusal(.notFound, "No list of that name is in force.")
    }
    return .json(list.json)
  }
}

/// The language in which a file's faults and notes are told.
private struct Wording {
  let isFrench: Bool

  func of(_ english: String) -> String { isFrench ? ListFrench.of(english) : english }

  func refusal(_ cause: String, at place: String? = nil) -> String {
    isFrench
      ? "Le fichier est refusé\(place.map { " (\(of($0)))" } ?? "") : \(of(cause))."
      : "The file is refused: \(BadFile(cause, at: place))."
  }
}

extension Call {
  fileprivate func flag(_ name: String) throws -> Bool {
    switch head.query(name) {
    case nil, "false", "0": false
    case "", "true", "1": true
    default: throw Refusal(.invalid, field: name, "must be true or false")
    }
  }

  /// What `If-Match` or `If-None-Match` says must be in force.
  fileprivate func expectedList() throws -> ListImport.Expectation {
    switch (head.headers["if-match"], head.headers["if-none-match"]) {
    case (nil, nil): return .anything
    case (nil, "*"): return .noList
    case (let tag?, nil):
      guard tag.count >= 2, tag.hasPrefix("\""), tag.hasSuffix("\"") else {
        throw Refusal(.malformed, field: "If-Match", "must be a list's version in double quotes")
      }
      return .version(String(tag.dropFirst().dropLast()))
    default: throw Refusal(.malformed, field: "If-None-Match", "must be *, with no If-Match")
    }
  }

  fileprivate func listOptions() throws -> ListOptions {
    do { return try ListOptions(reading: head.query) } catch {
      throw Refusal(.invalid, field: error.option, error.reason)
    }
  }
}
