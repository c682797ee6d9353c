import AuditLog
import Basics
import Crypto
import EventLoop
import Onboarding
import Records

/// An `Upload-Checksum` header, and the hash of what has come so far.
package struct UploadChecksum {
  package let hash: Checksum
  package let expected: Bytes

  package init?(_ header: String?) throws {
    guard let words = header?.split(separator: " ") else { return nil }
    guard words.count == 2, let algorithm = Checksum.Algorithm(rawValue: words[0].lowercased()),
      let expected = Base64.decodeAnySpelling(String(words[1]))
    else {
      throw Refusal.malformedChecksum
    }
    hash = Checksum(algorithm)
    self.expected = expected
  }
}

/// The bytes of one request, as they arrive.
package struct UploadBody {
  /// Gives nil at the end. It gives an empty piece at `pause` if nothing has come by then.
  package typealias Source = (_ pause: Deadline) async throws -> ArraySlice<UInt8>?

  package let length: Int?
  package let checksum: UploadChecksum?
  package let next: Source

  /// `length` is nil if the sender did not say.
  package init(length: Int?, checksum: UploadChecksum?, next: @escaping Source) {
    self.length = length
    self.checksum = checksum
    self.next = next
  }
}

/// Takes the body of a request in constant memory, and records an upload once it is whole.
extension SessionUploads {
  private var inspections: UploadInspections { meter.inspections }

  package func receive(_ body: UploadBody, into writer: UploadWriter) async throws {
    let checksum = body.checksum
    let room = writer.upload.length - writer.position
    let tooLong = Refusal.uploadOverrun(room: room)
    guard body.length ?? 0 <= room else { throw tooLong }
    let limits = policy.limits
    try meter.payForUpload(of: 0, ahead: body.length ?? room, in: stored.id, within: limits)
    var inspection = inspections.latest(of: writer.upload, within: limits)
    var pending = Bytes()
    var flushAt = Deadline.never
    func flush(staged: Bool) async throws {
      guard !pending.isEmpty else { return }
      try meter.payForUpload(of: pending.count, in: stored.id, within: limits)
      try await meter.turns.pass(for: stored.id, on: loop, until: .never) {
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
      do { return try await body.next(flushAt) } catch {
        if checksum == nil { try await flush(staged: false) }
        throw error
      }
    }

    while let piece = try await next() {
      guard writer.position + pending.count + piece.count <= writer.upload.length else { throw tooLong }
      // Flush before adding the piece, so that the last write, which acknowledges the staged ones, is never
      // empty.
      if pending.count + piece.count > UploadWriter.chunkSize { try await flush(staged: true) }
      // A phone can vanish without closing the connection. Save its bytes soon, so that its retry's HEAD counts
      // them.
      if flushAt == .never, checksum == nil { flushAt = .after(.milliseconds(250)) }
      pending += piece
      checksum?.hash.add(piece)
      if flushAt.hasPassed { try await flush(staged: false) }
    }
    if let checksum, checksum.hash.finish() != checksum.expected {
      try await writer.dropStaged()
      throw Refusal.checksumMismatch
    }
    try await flush(staged: false)
    if writer.upload.isWhole { try await complete(writer.upload, after: inspection) }
  }

  /// Makes a whole upload evidence of the session, unless it already is.
  @discardableResult
  package func complete(_ upload: Upload) async throws -> StoredSession {
    try await complete(upload, after: inspections.latest(of: upload, within: policy.limits))
  }

  @discardableResult
  private func complete(_ upload: Upload, after inspected: UploadInspection) async throws -> StoredSession {
    guard stored.session.evidence(upload.id) == nil else {
      return try await sessions.change(stored, by: .customer) { _ in nil }
    }
    var inspection = inspected
    let type = try await discardingIfRefused(upload) {
      do {
        try await uploads.read(upload.id, from: inspection.position, length: upload.length, in: stored) {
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
    let recorded = try await sessions.change(stored, by: .customer) { session in
      if session.version != stored.session.version { try await requirePresence(of: upload) }
      return try session.addEvidence(
        id: upload.id, mediaType: type, size: upload.length, sha256: sha256, policy: policy)
    }
    inspections.forget(upload)
    return recorded
  }

  /// Another request may have recorded and then deleted it since we began.
  private func requirePresence(of upload: Upload) async throws {
    guard try await uploads.find(upload.id, in: stored.id) != nil else {
      throw Refusal.uploadDeleted
    }
  }

  /// A file of the wrong type or size can never be finished, so it is discarded, which frees its quota.
  private func discardingIfRefused<Value>(_ upload: Upload, _ inspect: () async throws -> Value) async throws
    -> Value
  {
    do { return try await inspect() } catch let refusal as Refusal {
      try await uploads.discard(upload)
      throw refusal
    }
  }
}
