import Foundation

/// Makes requests to the appliance, renewing the token and retrying the network's failures.
@Core
final class Api {
  /// As in `X-VitaKYC-SDK`.
  static let release = "\(Device.platform)/\(VitaKYC.version)"

  let tokens: Tokens
  let connection: KycConnection
  let tenantId: String
  var onRetry: (@Core (_ endpoint: String, _ attempt: Int, _ milliseconds: Int) -> Void)?
  var onAnswer: (@Core () -> Void)?
  /// Whether the appliance has accepted a token yet.
  private(set) var wasAccepted = false
  private(set) var isClosed = false
  private let speed: Double
  private let alarm = Signal()
  private var wakings = 0

  init(_ settings: Settings, _ region: KycRegion, _ visit: Visit) throws {
    connection = try settings.connection(to: region)
    tenantId = region.tenantId
    tokens = Tokens(settings, visit)
    speed = settings.options.speed
  }

  /// 1 s, 2 s, 4 s and so on up to 60 s. Jitter takes off up to a fifth, so that phones do not return together.
  nonisolated static func backoff(attempt: Int) -> Double {
    min(60, pow(2, Double(attempt - 1))) * Double.random(in: 0.8...1)
  }

  /// Runs `work` until it succeeds, or fails with a `KycError`. The waits start again from 1 s whenever
  /// `progress` has grown, since a link that carries a little each time is worth trying again soon.
  func retrying<Value>(
    _ endpoint: String, progress: () -> Int = { 0 }, _ work: @Core () async throws -> Value
  ) async throws -> Value {
    var attempt = 0
    while true {
      let before = progress()
      do {
        return try await work()
      } catch let error where !(error is KycError) {
        try requireOpen()
        attempt = progress() > before ? 1 : attempt + 1
        let asked = (error as? PassingFailure)?.retryAfter ?? 0
        let delay = max(asked, Self.backoff(attempt: attempt))
        let seen = wakings
        onRetry?(endpoint, attempt, Int(delay * 1000))
        try await alarm.wait(atMost: asked / speed) { isClosed }
        try await alarm.wait(atMost: (delay - asked) / speed) { isClosed || wakings > seen }
      }
    }
  }

  /// One attempt, whose reply is JSON.
  func json<Value: Decodable>(
    _ method: String, _ path: String, _ fields: Fields? = nil, headers: [String: String] = [:],
    isPublic: Bool = false
  ) async throws -> Value {
    let typed = fields == nil ? headers : headers.merging(["Content-Type": "application/json"]) { $1 }
    let body = try fields.map { try Data(json: $0) }
    let reply = try await send(method, path, headers: typed, body: body, isPublic: isPublic)
    guard let value = reply.body.parsed(as: Value.self) else {
      throw PassingFailure(reason: "Not the appliance's answer: a proxy's maintenance page, most likely")
    }
    return value
  }

  /// One attempt, and one more with a new token. `path` starts below `apiBase`.
  func send(
    _ method: String, _ path: String, headers: [String: String] = [:], body: Data? = nil,
    isPublic: Bool = false
  ) async throws -> Reply {
    var headers = headers
    headers["X-Tenant-Id"] = tenantId
    headers["X-VitaKYC-SDK"] = Self.release
    var wasRenewed = false
    while true {
      try requireOpen()
      let token = isPublic ? nil : try await self.token()
      try requireOpen()
      headers["Authorization"] = token.map { "Bearer \($0)" }
      let url = "\(connection.base)/\(path)"
      let reply = try await connection.send(method: method, url: url, headers: headers, body: body)
      if let failure = reply.passingFailure { throw failure }
      onAnswer?()
      guard let refusal = reply.refusal else {
        wasAccepted = wasAccepted || token != nil
        return reply
      }
      guard refusal.has(.sessionExpired), let token else { throw refusal }
      tokens.discard(token)
      if wasRenewed { throw refusal }
      wasRenewed = true
    }
  }

  /// The bank's provider fails the same way offline and for a signed-out customer. Trying the appliance tells
  /// which it is.
  func token() async throws -> String {
    do {
      return try await tokens.get()
    } catch let error where !(error is KycError) {
      _ = try await send("GET", "v1/config", isPublic: true)
    }
    do {
      return try await tokens.get()
    } catch let error where !(error is KycError) {
      try requireOpen()
      throw KycError(.sessionExpired, "No new token: \(error)")
    }
  }

  /// Ends the waits now, as when the network is back, except those that the appliance asked for.
  func wake() {
    wakings += 1
    alarm.fire()
  }

  /// Every later request fails.
  func close() {
    isClosed = true
    onRetry = nil
    onAnswer = nil
    alarm.fire()
  }

  func requireOpen() throws {
    if isClosed { throw KycError(.stateConflict, "The onboarding is closed.") }
    try Task.checkCancellation()
  }
}
