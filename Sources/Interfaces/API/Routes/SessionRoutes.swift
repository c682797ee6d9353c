import Basics
import HTTP
import JSON
import Onboarding
import Store

/// What a customer's SDK calls, uploads apart.
enum SessionRoutes {
  static let base = "/kyc/v1/sessions"

  static var all: [Route] {
    [
      Route("GET", "/kyc/v1/config", .anyCustomer, configuration),
      Route("PUT", "\(base)/{id}", .customer, openOrResume),
      Route("GET", "\(base)/{id}", .customerOrCore) { .json(try await $0.session().session.view($0.policy)) },
      Route("PUT", "\(base)/{id}/steps/{name}", .customer, recordStep),
      Route("GET", "\(base)/{id}/steps/{name}", .customer, query: ["earlier"], readStep),
      Route("POST", "\(base)/{id}/challenges", .customer, challenge),
      Route("POST", "\(base)/{id}/submit", .customer) { call in
        let response = try await end(call) { try $0.submit(by: call.applicant, at: .now) }
        call.api.checker.announce(call.applicant.sessionID)
        return response
      },
      Route("POST", "\(base)/{id}/cancel", .customer) { try await end($0) { try $0.cancel(at: .now) } },
      Route("POST", "/kyc/v1/events", .customer, events),
    ]
  }

  private static func configuration(_ call: Call) -> Response {
    let (settings, policy) = (call.api.settings, call.policy)
    let platforms = Set(SDKEvent.platforms + settings.minimumSDK.keys).sorted()
    let minimums = platforms.map {
      JSON.Member($0, ((settings.minimumSDK[$0] ?? settings.minimumSDK["default"])?.description).json)
    }
    return .json([
      "tenant_id": settings.tenant, "locales": policy.locales, "default_locale": policy.defaultLocale,
      "minimum_sdk": JSON.object(minimums), "theme": settings.theme, "web": settings.web.view,
      "minimum_age": policy.minimumAge,
      "limits": JSON.object(Limits.named.map { JSON.Member($0, policy.limits[keyPath: $1].json) }),
    ])
  }

  private static func openOrResume(_ call: Call) async throws -> Response {
    var existing = try await call.sessionIfAny()
    let (greeting, policy) = (try await SessionRequest(call.form()), call.policy)
    // An opening that loses to another leaves a session to resume, or one more to count against the day's limit.
    for _ in 0...min(policy.limits.sessionsPerDay, 100) {
      if let existing {
        let resumed = try await call.sessions.change(reopened(existing, call), by: .customer) {
          try $0.resume(for: call.applicant, greeting, policy: policy)
        }
        return .json(resumed.session.view(policy))
      }
      let (session, act) = try Session.open(for: call.applicant, greeting, policy: policy, at: .now)
      if let opened = try await call.sessions.open(session, act, dailyLimit: policy.limits.sessionsPerDay) {
        return .json(opened.session.view(policy), status: 201)
      }
      existing = try await call.sessionIfAny()
    }
    throw Refusal.unavailable("Too many sessions are being opened at once for this customer.")
  }

  /// An approved account whose submission a restore has lost becomes a draft again when its customer comes back.
  private static func reopened(_ stored: StoredSession, _ call: Call) async throws -> StoredSession {
    guard stored.session.awaitsLostSubmission else { return stored }
    return try await call.sessions.change(stored, by: .customer) {
      try $0.reopen(policy: call.policy, at: .now)
    }
  }

  private static func stepName(_ call: Call) throws -> StepName {
    guard let name = StepName(rawValue: call.parameters[1]) else {
      throw Refusal(.notFound, "There is no such step.")
    }
    return name
  }

  private static func recordStep(_ call: Call) async throws -> Response {
    let (found, form) = (try await call.sessionToChange(), try await call.form())
    let input = try StepInput(stepName(call), form, policy: call.policy, at: .now)
    let stored = try await reopened(found.existing(), call)
    let worker = input.name == .document || input.name == .selfie ? call.api.checker.pictureWorker : nil
    // Kept for when the rule runs again, since the files that they are about cannot change.
    var warnings: [String]?
    let changed = try await call.sessions.change(stored, by: .customer) { session in
      try session.requireOpen(to: input.name)
      for upload in input.uploads where session.evidence(upload.id) == nil {
        if try await call.uploads.find(upload.id, in: session.id) != nil {
          throw Refusal(.stateConflict, field: upload.field, "names an upload that is not finished")
        }
      }
      // A repeat, or a step that will be refused, costs the worker nothing.
      if let worker, warnings == nil, case var trial = session,
        try trial.record(input, policy: call.policy, at: .now) != nil
      {
        warnings = await PictureDesk(worker, for: stored, on: call.lane).warnings(
          about: input, in: session)
      }
      return try session.record(input, warnings: warnings ?? [], policy: call.policy, at: .now)
    }
    return .json(changed.session.view(call.policy))
  }

  private static func readStep(_ call: Call) async throws -> Response {
    let (stored, name) = (try await call.session(), try stepName(call))
    try stored.session.requireDraft()
    // So that a step that was sent back can be corrected, and need not be typed again.
    let wantsEarlier = call.head.query("earlier") == "true"
    guard let content = try await call.sessions.content(of: name, in: stored, orEarlier: wantsEarlier) else {
      throw Refusal(.notFound, "Nothing is recorded for this step.")
    }
    return .json(content)
  }

  private static func challenge(_ call: Call) async throws -> Response {
    let (found, form) = (try await call.sessionToChange(), try await call.form())
    let kind = form.required("kind") { try $0.asChoice(Challenge.Kind.self) }
    try form.check()
    let challenge = Challenge.random(kind!, expiresAt: .now + call.policy.challengeLifetime)
    let answer = try await call.sessions.change(found.existing(), by: .customer, once: call.once(form.value))
    {
      try $0.issue(challenge, policy: call.policy, at: .now)
    } answer: { _ in
      challenge.view
    }
    return .json(answer, status: 201)
  }

  private static func end(_ call: Call, by rule: Sessions.Rule) async throws -> Response {
    let (found, form) = (try await call.sessionToChange(), try await call.form())
    let (once, stored) = (try call.once(form.value), try found.existing())
    return .json(
      try await call.sessions.change(stored, by: .customer, once: once, rule) { $0.view(call.policy) })
  }

  private static func events(_ call: Call) async throws -> Response {
    let (found, form, limits) = (try await call.sessionIfAny(), try await call.form(), call.policy.limits)
    let (kept, dropped) = try SDKEvent.read(form, limit: limits.eventsPerRequest, at: .now)
    let answer = try await call.lane.events.add(
      kept, to: found.existing(), from: call.head.headers["x-vitakyc-sdk"].flatMap(SDKRelease.init),
      in: call.applicant.riskContext["app_version"].string.flatMap { Version($0) },
      limit: limits.eventsPerSession, answer: ["accepted": kept.count, "dropped": dropped],
      once: call.once(form.value))
    return .json(answer, status: 202)
  }
}
