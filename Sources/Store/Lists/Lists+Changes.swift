import AuditLog
import Basics
import EventLoop
import Screening

package struct ListImport: Sendable {
  package var name: String
  /// Nil keeps that of the version in force, and makes a new list one of sanctions.
  package var kind: WatchList.Kind?
  package var people: [ListedPerson]
  package var allowsShrinking = false
  package var isDryRun = false

  package init(name: String, people: [ListedPerson]) { (self.name, self.people) = (name, people) }

  package struct Outcome: Sendable {
    package let kind: WatchList.Kind
    package let version: String
    package let replaced: ListVersion?
    /// Nil if the version that it replaces cannot be read.
    package let difference: ListDifference?
    /// The same content was in force, though its stored copy was lost or altered.
    package var mends = false

    package var isNew: Bool { replaced?.version != version || replaced?.kind != kind }
  }

  package enum Refusal: Error {
    /// A file cut short, a filtered sheet, or a bulletin of changes would silently take people off the list.
    case shrinks(from: Int, to: Int)
    case tooManyLists
  }

  /// Each entry names all the lists in force.
  package static let mostLists = 32

  /// It enters the log as it is.
  package static func isName(_ name: String) -> Bool {
    name.isIdentifier(limit: 32) && name == name.lowercased()
  }
}

extension Lists {
  /// Puts a version in force, unless it already is.
  package func put(_ list: ListImport, by actor: Actor) async throws -> ListImport.Outcome {
    precondition(ListImport.isName(list.name))
    let content = try await offLoop { ListContent(list.people, keys: shelf.keys) }
    while true {
      let edition = try await current()
      let outcome = try await assess(list, version: content.version, after: edition)
      guard !list.isDryRun else { return outcome }
      if outcome.isNew || outcome.mends {
        try await shelf.put(content, masterKey: log.masterKey())
      } else {
        try await shelf.noteOffer(of: content.version)
      }
      // A mended version gets an entry too, so that those who failed to read it try again.
      guard outcome.isNew || outcome.mends else {
        try await log.confirm(through: edition.index)
        return outcome
      }
      let write = edition.write(
        ListVersion.importType, name: list.name, kind: outcome.kind, version: content.version,
        count: list.people.count, by: actor)
      if try await log.commit(write) != nil { return outcome }
    }
  }

  /// Takes a list out of force, and keeps its content. Nil if none has that name.
  package func remove(_ name: String, by actor: Actor) async throws -> ListVersion? {
    while true {
      let edition = try await current()
      guard let list = edition[name] else { return nil }
      let write = edition.write(
        ListVersion.removalType, name: name, kind: list.kind, version: list.version, count: list.count,
        by: actor)
      if try await log.commit(write) != nil { return list }
    }
  }

  private func assess(_ list: ListImport, version: String, after edition: ListEdition) async throws
    -> ListImport.Outcome
  {
    let old = edition[list.name]
    guard old != nil || edition.lists.count < ListImport.mostLists else {
      throw ListImport.Refusal.tooManyLists
    }
    let (before, after) = (old?.count ?? 0, list.people.count)
    let shrinks = after == 0 || (before - after > 2 && after * 5 < before * 4)
    guard !shrinks || list.allowsShrinking || old?.version == version else {
      throw ListImport.Refusal.shrinks(from: before, to: after)
    }
    let stored = if let old { try await shelf.content(of: old) } else { ListContent([], keys: shelf.keys) }
    let isSame = old?.version == version
    let difference = try await offLoop {
      isSame ? ListDifference() : stored.map { ListDifference(from: $0.people, to: list.people) }
    }
    return ListImport.Outcome(
      kind: list.kind ?? old?.kind ?? .sanctions, version: version, replaced: old, difference: difference,
      mends: isSame && stored == nil)
  }
}
