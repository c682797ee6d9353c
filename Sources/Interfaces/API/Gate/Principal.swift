import AuditLog
import Basics
import JSON
import Onboarding
import Tokens

/// What a certificate's name entitles a machine to.
package enum CallerRole: String, CaseIterable, Sendable {
  case gateway
  case staffGateway = "staff_gateway"
  case core, monitor, feed, witness
}

package struct StaffMember: Sendable {
  let subject: String
  let name: String?
  let roles: Set<StaffRole>
  /// The `sub` that this person has as a customer, if their token says.
  let customerLogins: [String]
  let signedInAt: Timestamp?

  var reviewer: Reviewer { Reviewer(subject, roles: roles, customerLogins: customerLogins) }
}

/// Who a request is from, once it has passed the gate.
enum Principal {
  case customer(Applicant)
  case staff(StaffMember)
  /// A machine that calls for itself, with no person's token.
  case machine(CallerRole)

  var actor: Actor {
    switch self {
    case .customer: .customer
    case .staff(let member): .staff(subject: member.subject)
    case .machine(let role): .caller(role: role.rawValue)
    }
  }
}

/// Who may use a route.
struct Access: Sendable {
  let callers: Set<CallerRole>
  /// Any one of these will do.
  var staffRoles: Set<StaffRole> = []
  var needsRole = true
  /// The gateways forward people's requests, which need a token unless the route is public.
  var isPublic = false

  static let customer = Access(callers: [.gateway])
  static let customerOrCore = Access(callers: [.gateway, .core])
  static let anyCustomer = Access(callers: [.gateway], isPublic: true)
  static let probe = Access(callers: [.gateway, .staffGateway, .monitor, .feed], isPublic: true)
  static let monitor = Access(callers: [.monitor])
  static let core = Access(callers: [.core])
  static let feedReader = Access(callers: [.core, .feed])
  static let staffPage = Access(callers: [.staffGateway], isPublic: true)
  static let anyStaff = Access(callers: [.staffGateway], needsRole: false)
  static let caseWorker = Access(callers: [.staffGateway], staffRoles: caseReader.staffRoles)
  static let supervisorOrCompliance = Access(
    callers: [.staffGateway], staffRoles: [.supervisor, .compliance])
  static let compliance = Access(callers: [.staffGateway], staffRoles: [.compliance])
  static let auditor = Access(callers: [.staffGateway], staffRoles: [.auditor])
  static let complianceOrCore = Access(callers: [.staffGateway, .core], staffRoles: [.compliance])
  static let logReader = Access(callers: [.staffGateway, .core], staffRoles: [.auditor, .compliance])
  static let checkpointReader = Access(
    callers: logReader.callers.union([.witness]), staffRoles: logReader.staffRoles)
  static let witness = Access(callers: [.witness])
  static let caseReader = Access(
    callers: [.staffGateway, .core], staffRoles: [.agent, .supervisor, .compliance])
}

extension TokenVerifier<Applicant> {
  package static func forCustomers(of tenant: String, policy: TokenPolicy, keys: KeySet) -> TokenVerifier {
    TokenVerifier(policy: policy, keys: keys) { claims throws(TokenError) in
      guard claims.all["tenant_id"].string?.isExactly(tenant) == true else {
        throw .invalid("its tenant_id is not \(tenant)")
      }
      guard let session = try? claims.all["kyc_session_id"].asIdentifier() else {
        throw .invalid("its kyc_session_id is not 1 to 64 letters, digits, \"_\" or \"-\"")
      }
      // The context is stored in the session's record, which every request reads, so its size is bounded.
      let context = claims.all["risk_context"]
      guard context.bytes.count <= 4096 else { throw .invalid("its risk_context is over 4096 bytes") }
      let references: BankReferences
      do { references = try BankReferences(claim: claims.all["bank_references"]) } catch {
        throw .invalid("its bank_references \((error as? Form.Invalid)?.reason ?? "is malformed")")
      }
      let reviewed = try? claims.all["kyc_review_of"].asIdentifier()
      guard reviewed != nil || claims.all["kyc_review_of"].isNull else {
        throw .invalid("its kyc_review_of is not a case's id")
      }
      return Applicant(
        subject: claims.subject, sessionID: session, productCode: claims.all["product_code"].string,
        riskContext: context, tokenExpiry: claims.expiry, reviewedCase: reviewed, bankReferences: references)
    }
  }
}

extension TokenVerifier<StaffMember> {
  /// Each claim is a name or a dotted path, and `groups` are the bank's names for each role.
  package static func forStaff(
    policy: TokenPolicy, keys: KeySet, claim: String, groups: [StaffRole: [String]], customerClaim: String
  )
    -> TokenVerifier
  {
    TokenVerifier(policy: policy, keys: keys) { claims throws(TokenError) in
      // Past 200 groups, Entra gives an address to fetch them from instead.
      guard claims.all["_claim_names"][claim].isNull else {
        throw .invalid("its \(claim) were left out, as too many; have the provider send only the console's")
      }
      let held = claims.all.values(ofClaim: claim).compactMap(\.string)
      return StaffMember(
        subject: claims.subject, name: claims.all["name"].string ?? claims.all["preferred_username"].string,
        roles: Set(groups.filter { $1.contains(where: held.contains) }.keys),
        customerLogins: claims.all.values(ofClaim: customerClaim).compactMap(\.identifierText),
        signedInAt: claims.signedInAt)
    }
  }
}
