import Basics
import HTTP
import JSON
import Onboarding

extension Response {
  static func json(_ value: JSON, status: Int = 200) -> Response {
    Response(status: status, headers: ["Content-Type": "application/json"], body: .bytes(value.bytes))
  }

  /// RFC 9457.
  static func problem(_ refusal: Refusal, request: String) -> Response {
    APIMetrics.refusals.add(to: refusal.kind.code)
    let status = refusal.kind.status
    let body: JSON = [
      "status": status, "title": reasonPhrase(status), "detail": refusal.detail, "code": refusal.kind.code,
      "request_id": request, "errors": refusal.problems.isEmpty ? nil : refusal.problems,
    ]
    var headers: Headers = ["Content-Type": "application/problem+json", "X-Request-Id": request]
    if let wait = refusal.retryAfter {
      headers.add("Retry-After", String(max(1, (wait.milliseconds + 999) / 1000)))
    }
    if status == 401 { headers.add("WWW-Authenticate", "Bearer error=\"invalid_token\"") }
    return Response(status: status, headers: headers, body: .bytes(body.bytes))
  }
}

extension Refusal {
  static func unavailable(_ detail: String) -> Refusal {
    Refusal(.unavailable, detail, retryAfter: .seconds(1))
  }

  init(_ error: MessageError) {
    switch error {
    case .malformed(let cause): self.init(.malformed, "The request is not valid HTTP: \(cause).")
    case .headersTooLarge: self.init(.headersTooLarge, "The request's headers are over the limit.")
    case .bodyTooLarge(let limit): self.init(.tooLarge, "The body is over \(limit) bytes.")
    case .tooSlow: self.init(.tooSlow, "The request did not arrive in time.")
    }
  }
}
