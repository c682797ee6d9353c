import Basics
import HTTP

struct Route: Sendable {
  typealias Handler = @Sendable (Call) async throws -> Response

  let method: String
  /// Such as `/kyc/v1/sessions/{id}`.
  let template: String
  /// The method and the template.
  let name: String
  let access: Access
  let handler: Handler
  private let segments: [Bytes]

  init(_ method: String, _ template: String, _ access: Access, _ handler: @escaping Handler) {
    (self.method, self.template, self.access, self.handler) = (method, template, access, handler)
    name = "\(method) \(template)"
    segments = template.bytes.split(separator: .init(ascii: "/")).map(Bytes.init)
  }

  /// The values of the template's `{...}` segments, if the path fits it.
  fileprivate func parameters(in path: [ArraySlice<UInt8>]) -> [String]? {
    guard path.count == segments.count else { return nil }
    var parameters: [String] = []
    // From the end, where paths differ soonest.
    for position in path.indices.reversed() {
      if segments[position][0] == .init(ascii: "{") {
        parameters.insert(path[position].text, at: 0)
      } else if !segments[position].elementsEqual(path[position]) {
        return nil
      }
    }
    return parameters
  }
}

package enum Router {
  static let routes =
    SessionRoutes.all + UploadRoutes.all + CaseRoutes.all + ProofRoutes.all + RetentionRoutes.all
    + DecisionRoutes.all + FeedRoutes.all + ListRoutes.all + HealthRoutes.all + WebRoutes.all

  package static var operations: [(method: String, path: String)] { routes.map { ($0.method, $0.template) } }

  /// Every route at this path, whatever its method.
  static func routes(at path: String) -> [(route: Route, parameters: [String])] {
    let segments = path.bytes.split(separator: .init(ascii: "/"))
    return routes.compactMap { route in route.parameters(in: segments).map { (route, $0) } }
  }
}
