import Basics
import HTTP
import JSON
import Onboarding
import Wording

extension Response {
  static func json(_ value: JSON, status: Int = 200) -> Response {
    Response(status: status, headers: ["Content-Type": "application/json"], body: .bytes(value.bytes))
  }

  /// RFC 9457.
  static func problem(_ refusal: Refusal, request: String, in language: Language = .english) -> Response {
    APIMetrics.refusals.add(to: refusal.kind.code)
    let status = refusal.kind.status
    let problems = refusal.problems(in: language)
    let body: JSON = [
      "status": status, "title": reasonPhrase(status), "detail": refusal.detail(in: language),
      "code": refusal.kind.code,
      "request_id": request, "errors": problems.isEmpty ? nil : problems,
    ]
    var headers: Headers = ["Content-Type": "application/problem+json", "X-Request-Id": request]
    headers.add("Vary", "Accept-Language")
    if let wait = refusal.retryAfter {
      headers.add("Retry-After", String(max(1, (wait.milliseconds + 999) / 1000)))
    }
    if status == 401 { headers.add("WWW-Authenticate", "Bearer error=\"invalid_token\"") }
    return Response(status: status, headers: headers, body: .bytes(body.bytes))
  }
}

extension Refusal {

  init(_ error: MessageError) {
    switch error {
    case .malformed(let cause): self = .malformedRequest(fault: cause)
    case .headersTooLarge: self = .headersTooLarge
    case .bodyTooLarge(let limit): self = .bodyTooLarge(limit: limit)
    case .tooSlow: self = .requestTooSlow
    }
  }
}
