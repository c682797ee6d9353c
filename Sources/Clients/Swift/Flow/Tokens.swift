import Foundation

/// Whose session a token is for. Only the appliance verifies it.
struct Owner: Sendable, Codable, Equatable {
  let sub: String
  let sessionId: String

  private enum CodingKeys: String, CodingKey {
    case sub
    case sessionId = "kyc_session_id"
  }

  init(token: String) throws {
    let parts = token.split(separator: ".", omittingEmptySubsequences: false)
    let digits = (parts.count == 3 ? parts[1] : "").filter { $0 != "=" }
      .replacingOccurrences(of: "-", with: "+").replacingOccurrences(of: "_", with: "/")
    let claims = Data(base64Encoded: digits + String(repeating: "=", count: -digits.count & 3))
    guard token.isMade(of: "-_.="), let owner = claims?.parsed(as: Owner.self),
      owner.sessionId.isMade(of: "-_"), owner.sessionId.count <= 64
    else { throw KycError(.authInvalid, "The token is not a JWT with a sub and a kyc_session_id.") }
    self = owner
  }

  var vaultName: String { "session \(sessionId) \(sub)" }
}

/// The bank's token, asked for when there is none.
@Core
final class Tokens {
  var owner: Owner?
  private let provider: @MainActor () async throws -> String
  private let currentUser: String?
  private var linkToken: String?
  private var token: String?
  private var asking: Task<String, any Error>?

  init(_ settings: Settings, _ visit: Visit) {
    provider = settings.sessionProvider
    currentUser = visit.currentUser
    linkToken = visit.linkToken
  }

  /// Requests that need one at the same time share one call to the bank.
  func get() async throws -> String {
    if let token { return token }
    let call =
      asking
      ?? Task {
        defer { asking = nil }
        return try adopt(await ask())
      }
    asking = call
    return try await call.join()
  }

  /// Forgets an expired token, unless another request has already replaced it.
  func discard(_ expired: String) {
    if token == expired { token = nil }
  }

  /// The deep link's token the first time, and the bank provider's from then on. It is not verified here.
  func ask() async throws -> String {
    guard let first = linkToken else { return try await provider().trimmed }
    linkToken = nil
    return first.trimmed
  }

  private func adopt(_ new: String) throws -> String {
    guard !new.isEmpty else { throw KycError(.sessionExpired, "The bank gave no token.") }
    let claimed = try Owner(token: new)
    guard claimed.sub == owner?.sub ?? currentUser ?? claimed.sub else {
      throw KycError(.userMismatch, "The token is for another user.")
    }
    guard claimed == owner ?? claimed else {
      throw KycError(.sessionExpired, "The new token is for another session.")
    }
    owner = claimed
    token = new
    return new
  }
}
