import HTTP
import JSON
import Metrics
import Onboarding

/// For probes. Load balancers differ in the method they use, and some ask for `/` unless told otherwise.
enum HealthRoutes {
  static var all: [Route] {
    ["GET", "HEAD", "OPTIONS"].flatMap { method in
      [
        Route(method, "/healthz", .probe) { _ in .json(["status": "alive"]) },
        Route(method, "/readyz", .probe, readiness),
        Route(method, "/", .probe, readiness),
      ]
    } + [Route("GET", "/metrics", .monitor, metrics)]
  }

  private static func metrics(_ call: Call) -> Response {
    Response(
      status: 200, headers: ["Content-Type": "text/plain; version=0.0.4; charset=utf-8"],
      body: .bytes(Registry.exposition.bytes))
  }

  /// Ready means that a write would be taken now.
  private static func readiness(_ call: Call) async throws -> Response {
    do {
      try await call.useCases.logStatus.requireReady()
      return .json(["status": "ready"])
    } catch {
      await call.api.alerts.report(error)
      throw Refusal.databaseReadOnly(fault: "\(error)")
    }
  }
}
