import AuditLog
import Basics
import Crypto
import EventLoop
import Files
import Integrity
import JSON
import Onboarding
import Postgres
import Records
import WORMCopy

/// Makes a large history through the appliance's own writer and sealer, without the cost of TLS and tokens.
///
///     Fill TENANT DATABASE_URL KEYS_FOLDER SEALED_FOLDER SESSIONS ENTRIES_EACH
@main enum Fill {
  /// Two full batches, so that one is always ready.
  private static let atOnce = 512

  static func main() async throws {
    // Under libfaketime, `CommandLine` is empty.
    let words = try Path("/proc/self/cmdline").read().split(separator: 0).dropFirst().map(\.text)
    guard words.count == 6, let database = DatabaseAddress(words[1]), let sessions = Int(words[4]),
      let entries = Int(words[5])
    else { throw Failure("usage: Fill TENANT DATABASE_URL KEYS_FOLDER SEALED_FOLDER SESSIONS ENTRIES_EACH") }
    var settings = StorageSettings(
      tenant: words[0], database: database, keysFolder: Path(words[2]),
      archive: ArchiveSettings(folder: Path(words[3])))
    settings.timeout = .seconds(120)
    let loop = EventLoop()
    let store = try Storage(settings, loops: [loop])
    try await store.archiver.step()
    let archive = loop.every(.milliseconds(200)) { try? await store.archiver.step() }
    try await withThrowingDiscardingTaskGroup { group in
      for first in 0..<atOnce {
        group.addTask(executorPreference: loop) {
          for _ in stride(from: first, to: sessions, by: atOnce) {
            try await addSession(with: entries, to: store)
          }
        }
      }
    }
    archive.cancel()
    try await LogPublisher(store, reader: store.backgroundStores.entries).archiveAll()
  }

  /// A draft, then entries that name it and are as long as a step's.
  private static func addSession(with entries: Int, to store: Storage) async throws {
    var policy = Policy()
    policy.products["COMPTE_BASIQUE"] = Product(steps: [.consent, .identity, .document])
    let id = "ksn_" + randomBytes(10).hex
    let applicant = Applicant(subject: id, sessionID: id, productCode: "COMPTE_BASIQUE", riskContext: .null)
    let (session, act) = try Session.open(for: applicant, SessionRequest(Form([:])), policy: policy, at: .now)
    guard try await store.backgroundStores.sessions.open(session, act, dailyLimit: 10) != nil else {
      throw Failure("a new session was refused")
    }
    let view = EntryDraft(
      .unknown(type: "case.viewed", data: ["filler": randomBytes(88).hex]), actor: .caller(role: "core"),
      session: id)
    for _ in 1..<entries { try await store.log.append(view) }
  }
}
