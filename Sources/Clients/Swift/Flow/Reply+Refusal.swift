import Foundation

extension Reply {
  private static let longestWait = 300.0

  /// A reply to HEAD has no body, so the code is taken from its status.
  private static let codeOfStatus: [Int: KycError.Code] = [
    401: .sessionExpired, 404: .notFound, 409: .stateConflict, 413: .tooLarge, 415: .unsupportedMedia,
    426: .sdkOutdated,
  ]

  private struct Problem: Decodable {
    let code: String
    let detail: String?
    let errors: [KycError.Field]?
  }

  var passingFailure: PassingFailure? {
    guard status >= 500 || status == 408 || status == 429 else { return nil }
    let wait = retryAfter
    // A long wait, such as the daily limit on sessions, is reported as an error instead of being waited out.
    if status == 429 && wait > Self.longestWait { return nil }
    return PassingFailure(reason: "The answer was \(status).", retryAfter: min(wait, Self.longestWait))
  }

  var refusal: KycError? {
    guard status >= 300 else { return nil }
    let problem = body.parsed(as: Problem.self)
    return KycError(
      code: problem?.code ?? (Self.codeOfStatus[status] ?? .unavailable).rawValue,
      message: problem?.detail ?? "The answer was \(status).", status: status, fields: problem?.errors ?? [])
  }

  /// In seconds. A date is compared with the server's `Date`, since a phone's clock may be far off.
  private var retryAfter: Double {
    guard let header = headers["retry-after"] else { return 0 }
    if let seconds = UInt32(header) { return Double(seconds) }
    let format = DateFormatter()
    format.locale = Locale(identifier: "en_US_POSIX")
    format.dateFormat = "EEE, dd MMM yyyy HH:mm:ss zzz"
    let now = headers["date"].flatMap { format.date(from: $0) } ?? Date()
    return max(0, format.date(from: header)?.timeIntervalSince(now) ?? 0)
  }
}
