import Metrics

package enum APIMetrics {
  static let requests = Meter(
    counter: "vitakyc_requests_total", "Requests answered.", labels: ["route", "status"])
  static let requestTime = Histogram(
    "vitakyc_request_seconds", "Time from a request's headers to its answer, its body included.",
    labels: ["route"])
  static let refusals = Meter(
    counter: "vitakyc_refusals_total", "Requests refused.", labels: ["code"],
    starting: [["E_UNAVAILABLE"], ["E_CALLER_FORBIDDEN"]])
  static let refusedConnections = Meter(
    counter: "vitakyc_connections_refused_total", "Connections turned away at the handshake or at the cap.")
  static let callerExpiry = Meter(
    gauge: "vitakyc_caller_certificate_expiry_timestamp_seconds",
    "When the certificate that each role last connected with expires.", labels: ["role"])

  package static var all: [any Instrument] {
    [requests, requestTime, refusals, refusedConnections, callerExpiry]
  }
}
