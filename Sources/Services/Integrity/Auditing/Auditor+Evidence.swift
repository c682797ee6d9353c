import AuditLog
import Basics
import Crypto
import Onboarding
import Records

extension Auditor {
  /// Checks that each of a session's files is there, and reads back those that `isRead` chooses.
  mutating func checkEvidence(of stored: StoredSession, reading isRead: (String) -> Bool) async throws {
    let uploads = uploads
    let sessions = sessions
    let sizes = try await uploads.storedSizes(of: stored.session.keptEvidence)
    for (file, size) in zip(stored.session.keptEvidence, sizes) {
      let readsBack = isRead(file.id)
      report.files += 1
      if readsBack { report.filesRead += 1 }
      _ = try await report.noting(.evidence) {
        do {
          guard size == file.size else {
            throw Tampering("upload \(file.id) of session \(stored.id) is missing or cut", session: stored.id)
          }
          if readsBack { try await uploads.read(file, in: stored) { _ in } }
        } catch let fault as Tampering {
          // Unless it was deleted or erased while we read.
          if try await sessions.read(stored.id)?.session.keptEvidence.contains(file) == true { throw fault }
        }
      }
    }
  }
}
