import Basics
import Crypto
import HTTP
import JSON
import Onboarding
import Tokens

/// Decides who a request is from, or refuses it. The checks run in their documented order.
final class Gate: Sendable {
  /// One bad token too many. It is answered 429, and still counted as an alert.
  struct Flood: Error {
    let invalid: Refusal
    let answer: Refusal
  }

  private let settings: APISettings
  private let customers: TokenVerifier<Applicant>
  private let staff: TokenVerifier<StaffMember>?
  private let budgets: Budgets

  init(
    _ settings: APISettings, customers: TokenVerifier<Applicant>, staff: TokenVerifier<StaffMember>?,
    budgets: Budgets
  ) {
    self.settings = settings
    self.customers = customers
    self.staff = staff
    self.budgets = budgets
  }

  /// Nil if no name is listed, and if the names have several roles: a public gateway must never be a staff one.
  func role(of certificate: Certificate) -> CallerRole? {
    let roles = Set(certificate.names.compactMap { settings.callers[$0] })
    return roles.count == 1 ? roles.first : nil
  }

  /// `session` is the one that the path names, if it does.
  func admit(_ head: Head, from caller: CallerRole, to access: Access, session: String?) throws -> (
    Principal, Budgets.Slot?
  ) {
    guard access.callers.contains(caller) else {
      throw Refusal.callerForbidden(role: caller.rawValue)
    }
    try checkTenant(head, from: caller)
    try checkTransport(head)
    try checkSDK(head)
    switch caller {
    case .gateway where !access.isPublic:
      let applicant = try bearer(of: head.bearerToken, verifiedBy: customers)
      guard session ?? applicant.sessionID == applicant.sessionID else {
        throw Refusal.tokenForOtherSession
      }
      return (.customer(applicant), try slot(from: .init(applicant.sessionID, applicant.subject), for: head))
    case .staffGateway where !access.isPublic:
      let member = try bearer(of: head.bearerToken, verifiedBy: staff)
      guard !access.needsRole || !member.roles.isDisjoint(with: access.staffRoles) else {

        throw Refusal.roleMissing(needed: access.staffRoles.map(\.rawValue).sorted())
      }
      return (.staff(member), try slot(from: .init("staff member", member.subject), for: head))
    default: return (.machine(caller), nil)
    }
  }

  /// Verifies a customer's token that came in a body.
  func applicant(of token: Bytes) throws -> Applicant { try bearer(of: token[...], verifiedBy: customers) }

  /// Whoever redeems a link has no token yet, so the budget is that of the address which the gateway saw.
  func limitRedemptions(_ head: Head) throws(Refusal) {
    let address = head.headers["x-forwarded-for"]?.split(separator: ",").last?.trimmed.prefix(64) ?? ""
    try spend(from: .init("link redemptions", String(address)))
  }

  private func checkTenant(_ head: Head, from caller: CallerRole) throws {
    if let tenant = head.headers["x-tenant-id"] {
      guard tenant.isExactly(settings.tenant) else {
        throw Refusal.otherTenant
      }
    } else if head.path.hasPrefix("/kyc/v1/") {
      // Another site can make a signed-in browser send a write, but cannot make it add this header.
      let isStaffWrite = caller == .staffGateway && head.method != "GET" && head.method != "HEAD"
      let host = head.headers["host"]?.lowercased() ?? ""
      let isWebHost =
        settings.webHosts.contains(host) || settings.webHosts.contains(String(host.prefix { $0 != ":" }))
      guard isWebHost, !isStaffWrite else {
        throw Refusal.tenantMissing
      }
    }
  }

  /// Each proxy on the way may have added its own value.
  private func checkTransport(_ head: Head) throws {
    guard let hops = head.headers["x-forwarded-proto"], hops != "https" else { return }
    guard !hops.split(separator: ",").contains(where: { $0.trimmed.lowercased() == "http" }) else {
      throw Refusal.insecureTransport
    }
  }

  private func checkSDK(_ head: Head) throws {
    guard let header = head.headers["x-vitakyc-sdk"] else { return }
    guard let sdk = SDKRelease(header) else {
      throw Refusal.malformedSDKHeader
    }
    if let minimum = settings.minimumSDK[sdk.platform] ?? settings.minimumSDK["default"],
      sdk.version < minimum
    {
      throw Refusal.sdkOutdated(minimum: minimum)
    }
  }

  private func bearer<Bearer>(of token: ArraySlice<UInt8>?, verifiedBy verifier: TokenVerifier<Bearer>?)
    throws -> Bearer
  {
    do throws(TokenError) {
      guard let verifier else { throw .invalid("staff_tokens is not configured") }
      guard let token else { throw .invalid("there is no Authorization: Bearer header") }
      return try verifier.verify(token, at: .now)
    } catch {
      guard case .invalid(let reason) = error else {
        throw Refusal.tokenExpired
      }
      let invalid = Refusal.tokenInvalid(fault: reason)
      do { try spend(from: .init("invalid tokens", "")) } catch {
        throw Flood(invalid: invalid, answer: error)
      }
      throw invalid
    }
  }

  private func slot(from budget: Budgets.Key, for head: Head) throws -> Budgets.Slot {
    try spend(from: budget)
    guard let slot = budgets.slot(for: budget, within: settings.policy.limits) else {
      throw Refusal.tooManyInFlight
    }
    // Charge for the query at the worst rate, since any of it may be escaped text that is not ASCII.
    try slot.pay(forWeight: JSON.Census.weightOfNonASCIIByte * head.querySize, within: settings.policy.limits)
    return slot
  }

  private func spend(from budget: Budgets.Key) throws(Refusal) {
    if let delay = budgets.delay(for: budget, within: settings.policy.limits) {
      throw Refusal.tooManyRequests(wait: delay)
    }
  }
}

extension Head {
  var bearerToken: ArraySlice<UInt8>? {
    guard let header = headers["authorization"]?.bytes, header.prefix(7).text.lowercased() == "bearer " else {
      return nil
    }
    return header.dropFirst(7).drop { $0 == 0x20 }
  }
}
