import Foundation

/// Gives each event to the app at once, and to the appliance in batches once there is a session.
@Core
final class Events {
  /// Days without a network must not fill the phone, nor the session's allowance of events.
  private static let mostHeld = 300

  private let settings: Settings
  private let timeFormat = ISO8601DateFormatter()
  private let changes = Signal()
  private var held: [KycEvent] = []
  private var draft: Draft?
  private var outlet: (api: Api, batch: Int)?
  private var timer: Task<Void, Never>?
  private var isSending = false

  init(_ settings: Settings) {
    self.settings = settings
    timeFormat.formatOptions = [.withInternetDateTime, .withFractionalSeconds]
  }

  func emit(_ name: String, _ payload: Fields) {
    let event = KycEvent(
      id: randomId(), name: name, at: timeFormat.string(from: Date()), payload: payload.withoutNulls)
    if held.count >= Self.mostHeld { held.remove(at: held.firstIndex { $0.name == "network.retry" } ?? 0) }
    held.append(event)
    tell(settings.onEvent, event)
    save()
    flush(in: 2)
  }

  func error(_ step: KycStep?, code: String, message: String) {
    emit(
      "step.error",
      [
        "step_name": KycValue(step?.rawValue), "error_code": .string(code.scrubbed),
        "message": .string(message.scrubbed),
      ])
  }

  func retry(_ endpoint: String, attempt: Int, milliseconds: Int) {
    emit(
      "network.retry",
      ["endpoint": .string(endpoint), "attempt": KycValue(attempt), "delay_ms": KycValue(milliseconds)])
  }

  /// Loads the events that an earlier run could not send, and stores new ones in this draft.
  func keep(in draft: Draft) {
    held = ((try? draft.kept("events"))?.parsed() ?? []) + held
    self.draft = draft
  }

  func send(through api: Api, batch: Int) {
    outlet = (api, max(1, batch))
    flush(in: 2)
  }

  /// Sends what is waiting, at the end of a session, since the app may soon be closed.
  func drain() async {
    flush()
    try? await changes.wait(atMost: 5 / settings.options.speed) { !isSending }
  }

  /// Unsent events stay in their own draft, and must not reach the next session.
  func detach() {
    if draft != nil { held = [] }
    timer?.cancel()
    draft = nil
    outlet = nil
    timer = nil
  }

  private func flush(in seconds: Double) {
    guard outlet != nil, timer == nil else { return }
    timer = after(seconds / settings.options.speed) {
      self.timer = nil
      self.flush()
    }
  }

  /// One attempt. Events never hold up an onboarding, and their failures make no events.
  private func flush() {
    guard !isSending else { return }
    isSending = true
    Task {
      do {
        while let outlet, !held.isEmpty { try await send(Array(held.prefix(outlet.batch)), to: outlet.api) }
      } catch {
        // Only the network's failures are retried. Sending a refused token again would raise alerts.
        if !(error is KycError) { flush(in: 15) }
      }
      isSending = false
      changes.fire()
    }
  }

  private func send(_ batch: [KycEvent], to api: Api) async throws {
    do {
      let body = try Data(json: ["events": batch])
      _ = try await api.send("POST", "v1/events", headers: ["Content-Type": "application/json"], body: body)
    } catch let error as KycError where error.isAboutContent {
      // The appliance refused these events, and would again, so they are dropped.
    }
    let sent = Set(batch.map(\.id))
    held.removeAll { sent.contains($0.id) }
    save()
  }

  private func save() {
    try? draft?.keep("events", Data(json: held))
  }
}
