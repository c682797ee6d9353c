import Foundation

/// Turns the screens' reports into the events that feed the bank's drop-off figures.
extension Flow {
  struct Tally {
    var startedAt: [KycStep: Date] = [:]
    var poorCaptures: [String: Int] = [:]
    var livenessAttempts = 0
  }

  func report(_ report: KycOnboarding.Report) {
    // The events now belong to another session, or to none.
    guard !isClosed else { return }
    switch report {
    case .started(let step):
      // Once for each visit to a step, however often its screen is drawn.
      guard tally.startedAt[step] == nil else { return }
      tally.startedAt[step] = Date()
      events.emit(
        "step.started", ["step_name": .string(step.rawValue), "step_index": KycValue(session[step]?.index)])
    case .failed(let step, let code, let message):
      events.error(step, code: code, message: message)
    case .poorCapture(let capture):
      let retries = tally.poorCaptures[capture] ?? 0
      tally.poorCaptures[capture] = retries + 1
      events.emit(
        "capture.quality.low", ["capture_type": .string(capture.scrubbed), "retry_count": KycValue(retries)])
    case .liveness(let isDetected, let score):
      tally.livenessAttempts += 1
      events.emit(
        isDetected ? "liveness.detected" : "liveness.failed",
        ["attempt": KycValue(tally.livenessAttempts), "score": .number(score.isFinite ? score : 0)])
    case .livenessInterrupted:
      self.report(.liveness(isDetected: false, score: 0))
      events.error(.liveness, code: "W_LIVENESS_INTERRUPTED", message: "The app left the foreground.")
      warn("W_LIVENESS_INTERRUPTED")
    }
  }

  func reportCompleted(_ step: KycStep) {
    report(.started(step))
    let seconds = max(0, -(tally.startedAt.removeValue(forKey: step)?.timeIntervalSinceNow ?? 0))
    events.emit(
      "step.completed", ["step_name": .string(step.rawValue), "duration_ms": KycValue(Int(seconds * 1000))])
  }
}
