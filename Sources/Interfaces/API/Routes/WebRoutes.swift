import HTTP
import Onboarding

/// The Web SDK, and the page behind an SMS or QR link. They are the same for everybody: the link's token is not read.
enum WebRoutes {
  static var all: [Route] {
    ["GET", "HEAD"].flatMap { method in
      [
        Route(method, "/kyc/start", .anyCustomer, start),
        Route(method, "/kyc/web/v2/{file}", .anyCustomer, file),
      ]
    }
  }

  static let notBuilt = Refusal.webPagesNotBuilt

  private static func start(_ call: Call) throws -> Response {
    guard let page = call.api.settings.web.start else { throw notBuilt }
    return page.response(to: call.head)
  }

  private static func file(_ call: Call) throws -> Response {
    let site = call.api.settings.web
    let name = call.parameters[0]
    guard let file = site.files[name] else {
      throw site.start == nil ? notBuilt : Refusal.noSuchFile
    }
    var response = file.response(to: call.head)
    // A browser checks a script's integrity across origins only if it may read the script.
    response.headers.add("Access-Control-Allow-Origin", "*")
    if name == "worker.js" {
      response.headers.add("Service-Worker-Allowed", "\(call.api.settings.publicPrefix)/start")
    }
    return response
  }
}
