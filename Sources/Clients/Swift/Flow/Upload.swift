import Foundation

/// Sends one file by tus, from wherever the appliance has it. No checksum is sent, since TLS guards the bytes
/// and a cut request then keeps what arrived.
@Core
final class Upload {
  struct Progress: Codable {
    var id: String?
    /// How often the appliance has lost it. Each new upload needs another `Idempotency-Key`.
    var losses = 0
    var sent = 0
  }

  /// Small enough that a proxy's default limit takes it, and that a slow link shows progress.
  private static let pieceSize = 256 * 1024
  private static let tus = ["Tus-Resumable": "1.0.0"]

  private let api: Api
  private let draft: Draft
  private let job: Job
  private let file: QueuedFile
  private let onProgress: @Core () -> Void
  private var progress: Progress
  private var conflicts = 0

  init(_ file: QueuedFile, of job: Job, api: Api, draft: Draft, onProgress: @escaping @Core () -> Void) {
    self.api = api
    self.draft = draft
    self.job = job
    self.file = file
    self.onProgress = onProgress
    progress = draft.content.uploads[file.key] ?? Progress()
  }

  /// Gives the upload's id. If the job leaves the draft meanwhile, the upload is left where it is.
  func run() async throws -> String? {
    guard draft.holds(job) else { return nil }
    guard let bytes = try draft.kept(file.key) else {
      throw KycError(.notFound, "The phone no longer holds this capture.", status: 404)
    }
    do {
      try await api.retrying("uploads", progress: { progress.sent }, { try await attempt(bytes) })
    } catch let error as KycError where error.status == 404 && progress.id != nil {
      progress = Progress(losses: progress.losses + 1)
      try await api.retrying("uploads", progress: { progress.sent }, { try await attempt(bytes) })
    }
    return progress.id
  }

  private func attempt(_ bytes: Data) async throws {
    guard draft.holds(job) else { return }
    if let id = progress.id {
      try goOn(from: await api.send("HEAD", "v1/uploads/\(id)", headers: Self.tus))
    } else {
      try await create()
    }
    while let id = progress.id, progress.sent < bytes.count, draft.holds(job) {
      let fields = ["Upload-Offset": "\(progress.sent)", "Content-Type": "application/offset+octet-stream"]
      let piece = Data(bytes.dropFirst(progress.sent).prefix(Self.pieceSize))
      let before = progress.sent
      do {
        let headers = Self.tus.merging(fields) { $1 }
        try goOn(from: await api.send("PATCH", "v1/uploads/\(id)", headers: headers, body: piece))
      } catch let error as KycError where error.status == 409 && conflicts < 3 {
        // A request that timed out may have gone on writing, so ask for the upload's offset again.
        conflicts += 1
        throw PassingFailure(reason: "The offset has moved.")
      }
      if progress.sent <= before { throw PassingFailure(reason: "The piece was not kept.") }
    }
  }

  private func create() async throws {
    let fields = ["Upload-Length": "\(file.size)", "Idempotency-Key": "\(file.key)-\(progress.losses)"]
    let reply = try await api.send("POST", "v1/uploads", headers: Self.tus.merging(fields) { $1 })
    guard let id = reply.headers["location"]?.split(separator: "/").last else {
      throw KycError(.unavailable, "A proxy has removed the Location header.")
    }
    progress.id = String(id)
    if draft.holds(job) { draft.note { $0.uploads[file.key] = progress } }
  }

  private func goOn(from reply: Reply) throws {
    guard let offset = reply.headers["upload-offset"].flatMap({ Int($0) }), (0...file.size).contains(offset)
    else { throw KycError(.unavailable, "A proxy has removed or changed the Upload-Offset header.") }
    if offset > progress.sent { conflicts = 0 }
    progress.sent = offset
    draft.noteSent(offset, of: file)
    onProgress()
  }
}
