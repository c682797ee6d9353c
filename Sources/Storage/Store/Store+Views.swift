import AuditLog
import Basics
import Onboarding

/// What leaves the appliance as proof. It shows only what is sealed, and waits for it.
extension Store {
  /// The latest checkpoint. It covers everything that was acknowledged before the call.
  package func checkpoint() async throws -> Checkpoint {
    let head = try await log.inspect()
    try await sealer.waitUntilSealed(head.size)
    return sealer.checkpoint ?? head.checkpoint
  }

  /// For a session's latest submission; nil if there has been none.
  package func receipt(for stored: StoredSession, on lane: Lane) async throws -> Receipt? {
    guard stored.session.submittedAt != nil else { return nil }
    let type = "session.submitted"
    let line = try await lane.entries.lines(where: "session = \(stored.id) AND type = \(type)").last
    guard let line, let entry = Entry(line: line[...]), entry.session == stored.id, entry.type == type,
      entry.index <= stored.lastEntry
    else { throw Tampering("the submission of session \(stored.id) is not in the log", session: stored.id) }
    do {
      return try await receipt(for: line, at: entry.index, on: lane)
    } catch let fault as Tampering {
      throw Tampering(fault.description, session: stored.id)
    }
  }

  func receipt(for line: Bytes, at index: Int, on lane: Lane) async throws -> Receipt {
    try await sealer.waitUntilSealed(index + 1)
    // An appliance that is catching up signs with the key in force, whose rotation may not be sealed yet.
    return try await view(of: lane.entries, at: sealer.checkpoint, rotationsBelow: .max).receipt(for: line)
  }

  /// For a command: appends an entry, and gives the log with that entry as its last.
  package func publish(_ entry: EntryDraft) async throws -> LogView {
    try await view(endingAt: sealing { try await log.append(entry) })
  }

  /// The same for the daemon, which holds the sealed folder and goes on holding it.
  package func publishWhileServing(_ entry: EntryDraft) async throws -> LogView {
    let index = try await log.append(entry)
    try await sealer.waitUntilSealed(index + 1)
    return try await view(endingAt: index)
  }

  private func view(endingAt index: Int) async throws -> LogView {
    let (head, source) = (try await log.inspect(), lanes[0].entries)
    let tree = TreeHead(try await source.frontier(at: index + 1, of: head.frontier))
    let checkpoint = Checkpoint(tree, signedBy: head.signer)
    return try await LogView(source, checkpoint: checkpoint, signer: head.signer, rotationsBelow: head.size)
  }

  /// The sealed folder alone, for when the database cannot be believed.
  package func sealedView() async throws -> LogView {
    let folder = try SealedFolder(sealedFolder, keys: keys)
    return try await view(of: folder, at: folder.end?.checkpoint, rotationsBelow: folder.frontier.size)
  }

  /// For a command: brings the sealed folder up to date.
  package func sealAll() async throws { try await sealing {} }

  /// For a command that writes to the log. It sees the log sealed by the daemon, or seals it if none is running.
  func sealing<Value>(_ write: () async throws -> Value) async throws -> Value {
    do {
      try await sealer.step()
      let value = try await write()
      try await sealer.waitUntilSealed(log.inspect().size)
      await sealer.release()
      return value
    } catch {
      await sealer.release()
      throw error
    }
  }

  private func view(of source: any LogSource, at checkpoint: Checkpoint?, rotationsBelow size: Int)
    async throws -> LogView
  {
    guard let checkpoint, let signer = keys.signer(of: checkpoint) else {
      throw SealingFault("\(sealedFolder) holds no sealed entry")
    }
    return try await LogView(
      source, checkpoint: checkpoint, signer: signer, rotationsBelow: size)
  }
}
