import Basics
import EventLoop
import Onboarding
import Records

/// The uploads of one customer's session. Each can be resumed at any byte.
package struct SessionUploads {
  package let stored: StoredSession
  package let sessions: Sessions
  package let uploads: Uploads
  package let meter: UploadMeter
  package let policy: Policy
  package let loop: EventLoop

  private static let unknown = Refusal.noSuchUpload

  /// Throws unless the session exists and is the applicant's.
  package init(of applicant: Applicant, stores: Stores, meter: UploadMeter, policy: Policy) async throws {
    stored = try await stores.sessions.own(applicant).existing()
    sessions = stores.sessions
    uploads = stores.uploads
    loop = stores.loop
    self.meter = meter
    self.policy = policy
  }

  /// An unfinished upload lasts as long as its draft.
  package var expiresAt: Timestamp { stored.session.expiresAt }

  /// Gives the new upload's id.
  package func create(length: Int, key: IdempotencyKey?) async throws -> String {
    guard length <= policy.limits.uploadBytes else {
      throw Refusal.uploadTooLarge(limit: policy.limits.uploadBytes)
    }
    guard length > 0 else { throw Refusal.emptyUpload }
    return try await uploads.create(length: length, in: stored, limits: policy.limits, idempotencyKey: key)
  }

  package func progress(of id: String) async throws -> Upload {
    let upload = try await existing(id)
    // The request that brought the last byte may have died before it could record the upload.
    if upload.isWhole { try await complete(upload) }
    return upload
  }

  package func append(_ body: UploadBody, to id: String, at offset: Int) async throws -> Upload {
    guard id.isIdentifier(), let writer = try await uploads.takeOver(id, in: stored) else {
      throw Self.unknown
    }
    try stored.session.requireConsentedDraft()
    guard offset == writer.upload.received else {
      throw Refusal.wrongUploadOffset(expected: writer.upload.received)
    }
    try await receive(body, into: writer)
    return writer.upload
  }

  package func delete(_ id: String) async throws {
    let upload = try await existing(id)
    try stored.session.requireDraft()
    if upload.isWhole {
      // Delete it through the log, so that a request that is still recording this upload cannot bring it back
      // without its bytes.
      try await sessions.change(complete(upload), by: .customer) {
        try $0.removeEvidence(id: upload.id, policy: policy)
      }
    } else if try await !uploads.discard(upload) {
      throw Refusal.uploadBeingWritten
    }
  }

  private func existing(_ id: String) async throws -> Upload {
    guard id.isIdentifier(), let upload = try await uploads.find(id, in: stored.id) else {
      throw Self.unknown
    }
    return upload
  }
}
