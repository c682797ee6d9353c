import Basics
import ExportFormat
import Files
import Glibc
import Synchronization

/// An export being written, under a hidden name. It appears at its destination whole, or not at all.
package final class Draft: ExportFiles {
  package let destination: Path
  let folder: Path
  private let isPrivate: Bool
  /// The files so far; nil once published or discarded.
  private let files = Mutex<[String]?>([])

  /// Only its owner can read a private one.
  package init(for destination: Path, isPrivate: Bool) throws {
    guard try !destination.exists || destination.children().isEmpty else {
      throw Failure("\(destination) is not empty, and an export never overwrites; choose another folder")
    }
    self.destination = destination.resolved ?? destination
    self.isPrivate = isPrivate
    folder = self.destination.temporarySibling
    try folder.createFolder(mode: isPrivate ? 0o700 : 0o750)
  }

  /// Safe from any thread, at any moment. False if there was nothing left to discard.
  @discardableResult
  package func discard() -> Bool {
    files.withLock { files in
      guard files.take() != nil else { return false }
      try? folder.remove()
      return true
    }
  }

  package var names: [String] { files.withLock { $0 ?? [] } }

  package func path(of name: String) -> Path { folder / name }

  package func open(_ name: String) throws -> FileWriter {
    try whileOpen { files in
      try (folder / name).parent.createFolder(mode: isPrivate ? 0o700 : 0o750)
      files?.append(name)
      return try FileWriter(creating: folder / name, mode: isPrivate ? 0o600 : 0o640)
    }
  }

  package func clear() throws {
    try whileOpen { files in
      for name in try folder.children() { try (folder / name).remove() }
      files = []
    }
  }

  package func publish() throws {
    try whileOpen { files in
      for parent in Set((files ?? []).map { (folder / $0).parent }) { try parent.syncFolder() }
      try folder.move(to: destination, replacing: true)
      files = nil
    }
  }

  private func whileOpen<Value>(_ work: (inout [String]?) throws -> sending Value) throws -> Value {
    try files.withLock { files in
      guard files != nil else { throw Failure("the export was interrupted") }
      return try work(&files)
    }
  }
}
