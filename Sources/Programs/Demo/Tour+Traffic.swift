import Basics
import Crypto
import EventLoop
import HTTP
import JSON

/// Gives the dashboard something to show. These sessions send events and nothing else, so none becomes a case.
extension Tour {
  private static let visits = 240
  private static let atOnce = 8

  /// Returns once the funnel has counted them all, so that its figures no longer change.
  func playTraffic() async throws {
    var supervisor = try await visitor(.staffGateway)
    supervisor.token = bank.issuer.staffToken(subject: "demo-supervisor", roles: ["supervisor"])
    func counted() async throws -> Int {
      try await supervisor.call("GET", "/kyc/v1/funnel")["sessions"]["started"].integer ?? 0
    }
    guard try await counted() == 0 else { return }
    let now = Timestamp.now
    try await withThrowingDiscardingTaskGroup { group in
      for first in 0..<Self.atOnce {
        group.addTask {
          var phone = try await visitor(.gateway)
          for number in stride(from: first, to: Self.visits, by: Self.atOnce) {
            try await play(Visit(number: number, of: Self.visits, endingAt: now), from: &phone)
          }
        }
      }
    }
    let deadline = Deadline.after(.seconds(30))
    while try await counted() < Self.visits {
      try expect(!deadline.hasPassed, "the funnel to count \(Self.visits) sessions")
      await loop.sleep(for: .milliseconds(50))
    }
  }

  private func play(_ visit: Visit, from phone: inout Visitor) async throws {
    let session = "ksn_visit_\(randomBytes(8).hex)"
    phone.token = bank.issuer.customerToken(
      session: session, subject: Issuer.owner(of: session), product: visit.product, app: visit.appVersion)
    try await phone.call("PUT", "/kyc/v1/sessions/\(session)", expecting: 201)
    let headers: Headers = [
      "Content-Type": "application/json", "X-VitaKYC-SDK": "\(visit.platform)/\(visit.sdkVersion)",
    ]
    let body: JSON = ["events": visit.events]
    try await phone.send("POST", "/kyc/v1/events", headers: headers, body: body.bytes, expecting: 202)
  }
}
