import Basics
import Crypto
import EventLoop
import HTTP
import Onboarding
import Store

/// An `Upload-Checksum` header, and the hash of what has come so far.
struct UploadChecksum {
  let hash: RunningHash
  let expected: Bytes

  init?(_ header: String?) throws {
    guard let words = header?.split(separator: " ") else { return nil }
    guard words.count == 2, let algorithm = RunningHash.Algorithm(rawValue: words[0].lowercased()),
      let expected = Base64.decodeAnySpelling(String(words[1]))
    else {
      throw Refusal(.malformed, field: "Upload-Checksum", "must be sha1 or sha256, a space, and base64")
    }
    (hash, self.expected) = (RunningHash(algorithm), expected)
  }
}

/// Takes the body of a `PATCH` in constant memory, and records an upload once it is whole.
struct UploadReceiver {
  /// The type and hash of a file, worked out as it passes from its first byte.
  private final class Inspection {
    let hash = RunningHash()
    var probe: MediaProbe

    init(_ limits: Limits) { probe = MediaProbe(megapixels: limits.pictureMegapixels) }

    func add(_ bytes: Bytes) throws {
      hash.add(bytes[...])
      try probe.add(bytes[...])
    }
  }

  private let call: Call
  private let stored: StoredSession

  init(_ call: Call, _ stored: StoredSession) { (self.call, self.stored) = (call, stored) }

  func receive(into writer: UploadWriter, checksum: UploadChecksum?) async throws {
    let room = writer.upload.length - writer.position
    let tooLong = Refusal(.tooLarge, "The body goes past Upload-Length; \(room) bytes were left.")
    guard call.head.contentLength ?? 0 <= room else { throw tooLong }
    // Bytes that await their checksum may be wrong, so they decide nothing until the file is read back.
    let inspection = writer.position == 0 && checksum == nil ? Inspection(call.policy.limits) : nil
    var (pending, flushAt) = (Bytes(), Deadline.never)
    func flush(staged: Bool) async throws {
      guard !pending.isEmpty else { return }
      try await discardingIfRefused(writer.upload) { try inspection?.add(pending) }
      try await writer.write(pending, staged: staged)
      pending.removeAll(keepingCapacity: true)
      if !staged { flushAt = .never }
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
    if writer.upload.isWhole { try await complete(writer.upload, inspected: inspection) }
  }

  /// Makes a whole upload evidence of the session, unless it already is.
  @discardableResult
  func complete(_ upload: Upload) async throws -> StoredSession { try await complete(upload, inspected: nil) }

  @discardableResult
  private func complete(_ upload: Upload, inspected: Inspection?) async throws -> StoredSession {
    guard stored.session.evidence(upload.id) == nil else {
      return try await call.sessions.change(stored, by: .customer) { _ in nil }
    }
    let inspection = inspected ?? Inspection(call.policy.limits)
    let type = try await discardingIfRefused(upload) {
      if inspected == nil {
        do {
          try await call.uploads.read(upload.id, length: upload.length, in: stored) { try inspection.add($0) }
        } catch let fault as Tampering {
          try await requirePresence(of: upload)
          throw fault
        }
      }
      return try inspection.probe.finish()
    }
    let sha256 = Digest(bytes: inspection.hash.finish())!
    return try await call.sessions.change(stored, by: .customer) { session in
      if session.version != stored.session.version { try await requirePresence(of: upload) }
      return try session.addEvidence(
        id: upload.id, mediaType: type, size: upload.length, sha256: sha256, policy: call.policy)
    }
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
