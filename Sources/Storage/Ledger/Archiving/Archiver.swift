import AuditLog
import Basics
import EventLoop
import WORMCopy

/// Copies the whole log to the WORM folder, each entry only once it is verified against a signed head.
package final class Archiver: Sendable {
  private let copier: ArchiveCopier
  private let loop: EventLoop
  /// Callers that ask at the same time share one step.
  private let steps: Batcher<Bool, Bool>

  package init(files: WORMFiles, log: Log, reader: LogReader, on loop: EventLoop) {
    let copier = ArchiveCopier(files: files, log: log, reader: reader)
    self.copier = copier
    self.loop = loop
    steps = Batcher(on: loop, batchSize: 4096, capacity: 4096) { askers in
      try await copier.takeStep()
      return askers
    }
  }

  /// The latest checkpoint that is on disk.
  package var checkpoint: Checkpoint? { copier.checkpoint }

  /// Tells the log's writer where the WORM copy ends. Until it knows, it refuses to write.
  package func readFolder() async throws { try await copier.readFolder() }

  /// Archives what is waiting. It also reads the head, so a rollback is noticed on an idle system too.
  package func step() async throws { _ = try await steps.submit(true) }

  /// Returns once the first `size` entries are archived. It gives up after three seconds without progress.
  package func waitUntilArchived(_ size: Int) async throws {
    var deadline = Deadline.after(.seconds(3))
    while case let before = copier.archived.size, before < size {
      guard !deadline.hasPassed else { throw ArchiveFault("entry \(before) was not sealed in time") }
      try await loop.wait(until: deadline + .seconds(1)) { try await self.step() }
      if copier.archived.size > before {
        deadline = .after(.seconds(3))
      } else {
        await loop.sleep(for: .milliseconds(25))
      }
    }
  }

  package func release() async { await copier.files.release() }
}
