import Basics
import Crypto
import EventLoop
import HTTP
import Onboarding
import Store

/// An `Upload-Checksum` header, and the hash of what has come so far.
struct UploadChecksum {
  let hash: Checksum
  let expected: Bytes

  init?(_ header: String?) throws {
    guard let words = header?.split(separator: " ") else { return nil }
    guard words.count == 2, let algorithm = Checksum.Algorithm(rawValue: words[0].lowercased()),
      let expected = Base64.decodeAnySpelling(String(words[1]))
    else {
      throw Refusal(.malformed, field: "Upload-Checksum", "must be sha1 or sha256, a space, and base64")
    }
    (hash, self.expected) = (Checksum(algorithm), expected)
  }
}

/// Takes the body of a `PATCH` in constant memory, and records an upload once it is whole.
struct UploadReceiver {
  private let call: Call
  private let stored: StoredSession
  private var inspections: UploadInspections { call.api.inspections }
  private var budgets: Budgets { call.api.budgets }

  init(_ call: Call, _ stored: StoredSession) { (self.call, self.stored) = (call, stored) }

  func receive(into writer: UploadWriter, checksum: UploadChecksum?) async throws {
    let room = writer.upload.length - writer.position
    let tooLong = Refusal(.tooLarge, "The body goes past Upload-Length; \(room) bytes were left.")
    guard call.head.contentLength ?? 0 <= room else { throw tooLong }
    let limits = call.policy.limits
    try budgets.payForUpload(of: 0, ahead: call.head.contentLength ?? room, in: stored.id, within: limits)
    var inspection = inspections.latest(of: writer.upload, within: limits)
    var (pending, flushAt) = (Bytes(), Deadline.never)
    func flush(staged: Bool) async throws {
      guard !pending.isEmpty else { return }
      try budgets.payForUpload(of: pending.count, in: stored.id, within: limits)
      try await budgets.uploadTurns.pass(for: stored.id, on: call.lane.loop, until: .never) {
        try await write(staged: staged)
      }
    }
    func write(staged: Bool) async throws {
      if inspection.position == writer.position, checksum == nil {
        try await discardingIfRefused(writer.upload) { try inspection.add(pending) }
      } else if inspection.position == writer.position, case var tried = inspection,
        (try? tried.add(pending)) != nil
      {
        // Bytes that await their checksum may be wrong, so a refusal waits until the file is read back.
        inspection = tried
      }
      try await writer.write(pending, staged: staged)
      pending.removeAll(keepingCapacity: true)
      guard !staged else { return }
      flushAt = .never
      inspections.keep(inspection, of: writer.upload)
    }
    func next() async throws -> ArraySlice<UInt8>? {
      do { return try await call.body.next(pausingAt: flushAt) } catch {
        if checksum == nil { try await flush(staged: false) }
        throw error
      }
    }

    while let piece = try await next() {
      guard writer.position + pending.count + piece.count <= writer.upload.length else { throw tooLong }
      // Before the piece is added, so that the last write, which settles the staged ones, is never empty.
      if pending.count + piece.count > UploadWriter.chunkSize { try await flush(staged: true) }
      // A phone can die without closing. Its bytes are saved soon, so that its retry's HEAD already counts them.
      if flushAt == .never, checksum == nil { flushAt = .after(.milliseconds(250)) }
      pending += piece
      checksum?.hash.add(piece)
      if flushAt.hasPassed { try await flush(staged: false) }
    }
    if let checksum, checksum.hash.finish() != checksum.expected {
      try await writer.dropStaged()
      throw Refusal(
        .checksumMismatch, field: "Upload-Checksum", "does not match the body, so none of it was kept")
    }
    try await flush(staged: false)
    if writer.upload.isWhole { try await complete(writer.upload, after: inspection) }
  }

  /// Makes a whole upload evidence of the session, unless it already is.
  @discardableResult
  func complete(_ upload: Upload) async throws -> StoredSession {
    try await complete(upload, after: inspections.latest(of: upload, within: call.policy.limits))
  }

  @discardableResult
  private func complete(_ upload: Upload, after inspected: UploadInspection) async throws -> StoredSession {
    guard stored.session.evidence(upload.id) == nil else {
      return try await call.sessions.change(stored, by: .customer) { _ in nil }
    }
    var inspection = inspected
    let type = try await discardingIfRefused(upload) {
      do {
        try await call.uploads.read(upload.id, from: inspection.position, length: upload.length, in: stored) {
          try inspection.add($0)
          inspections.keep(inspection, of: upload)
        }
      } catch let fault as Tampering {
        try await requirePresence(of: upload)
        throw fault
      }
      return try inspection.probe.finish()
    }
    let sha256 = inspection.hash.digest
    let recorded = try await call.sessions.change(stored, by: .customer) { session in
      if session.version != stored.session.version { try await requirePresence(of: upload) }
      return try session.addEvidence(
        id: upload.id, mediaType: type, size: upload.length, sha256: sha256, policy: call.policy)
    }
    inspections.forget(upload)
    return recorded
  }

  /// Another request may have recorded and then deleted it since we began.
  private func requirePresence(of upload: Upload) async throws {
    guard try await call.uploads.find(upload.id, in: stored.id) != nil else {
      throw Refusal(.notFound, "The upload was deleted.")
    }
  }

  /// A file of the wrong type or size can never be finished, so it gives its room back.
  private func discardingIfRefused<Value>(_ upload: Upload, _ inspect: () async throws -> Value) async throws
    -> Value
  {
    do { return try await inspect() } catch let refusal as Refusal {
      try await call.uploads.discard(upload)
      throw refusal
    }
  }
}
