import Basics
import Files
import Processes

/// The optional program that decodes and measures pictures for the appliance.
struct DemoPictureWorker: Sendable {
  /// The line of the appliance's configuration that names it.
  static let setting = "pictures: { socket: \"\(socket)\" },"
  private static let socket = "pictures.sock"

  private let program: Path
  private let models: Path?

  init(program: Path, models: Path?) {
    self.program = program
    self.models = models
  }

  /// Comments the setting in or out, so that one folder serves with and without the worker.
  static func configure(_ layout: Layout, isUsed: Bool) throws {
    let text = try layout.configuration.readText()
    let on = "\n  \(setting)"
    let off = "\n  // \(setting)"
    let changed = isUsed ? text.replacing(off, with: on) : text.replacing(on, with: off)
    if changed != text { try layout.configuration.replace(with: changed.bytes, mode: 0o644) }
  }

  func start(in layout: Layout, among services: Services) async throws {
    let socket = layout.root / Self.socket
    try socket.remove()
    // Run it from the socket's folder, because the socket's full path may be too long to bind.
    var command = Command(
      program, ["serve", "--socket", Self.socket] + (models.map { ["--models", "\($0)"] } ?? []))
    command.folder = layout.root
    let service = Service(
      name: "The picture worker", log: layout.logs / "pictures.log", restartDelay: .milliseconds(150),
      port: nil,
      command: { [command] _ in try command.isolated.tethered(by: "KILL") },
      isReady: { _, _ in socket.exists })
    _ = try await services.start(service)
    Console.done(
      "picture worker",
      models == nil
        ? "with no models for faces; \"make face-models\" fetches some"
        : "compares faces, reads cards and MRZs")
  }
}
