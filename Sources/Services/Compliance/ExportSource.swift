import AuditLog
import Basics
import Integrity
import Ledger
import Onboarding
import Records

/// All that an export reads. An export is recorded in the log before anything of it is written.
package struct ExportSource: Sendable {
  private let publisher: LogPublisher
  private let browser: LogBrowser
  private let sessions: Sessions
  private let uploads: Uploads
  private let entries: LogReader

  package init(_ storage: Storage) {
    let stores = storage.backgroundStores
    publisher = LogPublisher(storage, reader: stores.entries)
    browser = LogBrowser(log: storage.log, reader: stores.entries)
    sessions = stores.sessions
    uploads = stores.uploads
    entries = stores.entries
  }

  /// Appends the export's entry, and returns the log with that entry as its last. `isServing` is true in the
  /// daemon.
  package func record(_ entry: EntryDraft, isServing: Bool) async throws -> LogView {
    try await isServing ? publisher.publishWhileServing(entry) : publisher.publish(entry)
  }

  package func viewOfWORMCopy() async throws -> LogView { try await publisher.viewOfWORMCopy() }

  package func entryCount(from start: Timestamp?, before end: Timestamp?) async throws -> Int {
    try await browser.count(from: start, before: end)
  }

  package func session(_ id: String) async throws -> StoredSession? { try await sessions.find(id) }

  package func entries(ofSession id: String) async throws -> [Entry] {
    try await entries.lines(ofSession: id, below: .max).compactMap { Entry(line: $0[...]) }
  }

  package func disclosures(of stored: StoredSession, forCustomer: Bool) async throws -> [Disclosure] {
    try await sessions.disclosures(of: stored, forCustomer: forCustomer)
  }

  package func read(_ file: Evidence, in stored: StoredSession, _ use: (Bytes) async throws -> Void)
    async throws
  {
    try await uploads.read(file, in: stored, use)
  }
}
