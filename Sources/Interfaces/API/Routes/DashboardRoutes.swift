import Basics
import Figures
import HTTP
import JSON
import Onboarding
import Records

/// Counts only, so reading them is not audited.
enum DashboardRoutes {
  private static let managers = Access(callers: [.staffGateway], staffRoles: [.supervisor, .compliance])
  private static let reviewers = Access(
    callers: [.staffGateway], staffRoles: [.agent, .supervisor, .compliance])

  private static let filters = ["from", "to", "product_code", "platform", "sdk_version", "app_version"]

  static var all: [Route] {
    [
      Route("GET", "/kyc/v1/funnel", managers, query: filters, funnel),
      Route("GET", "/kyc/v1/funnel/regressions", managers) {
        .json(try await $0.useCases.dashboard.regressions().json)
      },
      Route("GET", "/kyc/v1/backlog", reviewers, query: ["product_code"], backlog),
    ]
  }

  private static func funnel(_ call: Call) async throws -> Response {
    let dashboard = call.useCases.dashboard
    let form = call.query()
    func day(_ value: JSON) throws -> Day {
      let text = try value.asString()
      if let date = CalendarDate(text) { return Day(date) }
      return try Day(of: Timestamp(text).orInvalid("must be a date, such as 2026-01-31"), in: dashboard.zone)
    }
    func version(_ value: JSON) throws -> String {
      try Version(value.asString()).orInvalid("must be a version, such as 2.1.0").description
    }
    var filter = FunnelFilter()
    filter.from = form.optional("from", day)
    filter.to = form.optional("to", day)
    if let from = filter.from, let to = filter.to, to < from { form.refuse("to", "must not be before from") }
    filter.product = form.optional("product_code") { try $0.asIdentifier() }
    filter.platform = form.optional("platform") { value in
      try SDKEvent.platforms.first { $0 == value.string }
        .orInvalid("must be one of \(SDKEvent.platforms.joined(separator: ", "))")
    }
    filter.sdkVersion = form.optional("sdk_version", version)
    filter.appVersion = form.optional("app_version", version)
    try form.check()
    return .json(try await dashboard.funnel(filter))
  }

  private static func backlog(_ call: Call) async throws -> Response {
    let form = call.query()
    let product = form.optional("product_code") { try $0.asIdentifier() }
    try form.check()
    return .json(try await call.useCases.dashboard.backlog(of: product))
  }
}
