import Basics
import HTTP
import JSON
import Onboarding

/// The staff console's files, which are the same for everybody, and its questions about the signed-in person.
enum ConsoleRoutes {
  static var all: [Route] {
    let presence = "\(CaseRoutes.base)/{id}/presence"
    return ["GET", "HEAD"].flatMap { method in
      [
        Route(method, "/kyc/console/", .staffPage, page),
        Route(method, "/kyc/console/{file}", .staffPage) { try file($0.parameters[0], $0) },
      ]
    } + [
      Route("GET", "/kyc/v1/me", .anyStaff, me), Route("PUT", presence, .caseWorker, announce),
      Route("DELETE", presence, .caseWorker, withdraw),
      Route("POST", "/kyc/v1/sign-out", .staffPage, signOut),
    ]
  }

  private static func page(_ call: Call) throws -> Response {
    // The page names its files relatively, so it must be opened as a folder.
    guard call.head.path.hasSuffix("/") else {
      return Response(status: 303, headers: ["Location": "console/"])
    }
    return try file("index.html", call)
  }

  private static func file(_ name: String, _ call: Call) throws -> Response {
    let files = call.api.settings.console.files
    guard let file = files[name] else {
      throw files.isEmpty ? WebRoutes.notBuilt : Refusal.noSuchFile
    }
    return file.response(to: call.head)
  }

  private static func me(_ call: Call) -> Response {
    let member = call.staffMember
    return .json(
      .withNulls([
        "sub": member.subject, "name": member.name,
        "roles": StaffRole.allCases.filter(member.roles.contains).map(\.rawValue),
        "products": call.policy.products.keys.sorted(), "now": Timestamp.now,
        "signed_in_at": member.signedInAt,
      ]))
  }

  /// Has the browser drop an SSO proxy's cookie, whatever its name. It needs no token, as that may have expired.
  private static func signOut(_ call: Call) -> Response {
    Response(status: 204, headers: ["Clear-Site-Data": "\"cookies\""])
  }

  private static func announce(_ call: Call) async throws -> Response {
    .json(["working": try await call.useCases.cases.enter(call.id, as: call.staffMember.subject)])
  }

  private static func withdraw(_ call: Call) async throws -> Response {
    try await call.useCases.cases.leave(call.id, as: call.staffMember.subject)
    return Response(status: 204)
  }
}
