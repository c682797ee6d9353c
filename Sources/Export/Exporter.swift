import AuditLog
import Basics
import Files
import JSON
import Store

/// Writes the whole log to a folder that anyone can verify with the public key alone.
package struct Exporter {
  private let store: Store

  package init(_ store: Store) { self.store = store }

  /// The folder appears whole or not at all.
  package func export(to folder: Path) async throws -> Checkpoint {
    guard try !folder.exists || folder.children().isEmpty else {
      throw Failure("\(folder) is not empty, and an export never overwrites; choose another folder")
    }
    let draft = folder.temporarySibling
    try draft.createFolder()
    defer { try? draft.remove() }

    let view = try await store.publish(
      EntryDraft(type: "audit.exported", actor: .system, data: ["scope": "log"]))
    let entries = try FileWriter(creating: draft / "entries.jsonl")
    var tree = Frontier()
    try await view.source.forEachLine(in: 0..<view.checkpoint.tree.size) { _, line in
      tree.append(Merkle.leaf(line[...]))
      try entries.write(line + [.newline])
    }
    guard TreeHead(tree) == view.checkpoint.tree else {
      throw Failure.finding("the database's entries do not match the signed head")
    }
    try entries.sync()
    try (draft / "checkpoint").create(view.checkpoint.description.bytes)
    try (draft / "proof.json").create((["format": 1, "scope": "log"] as JSON).pretty.bytes)
    try draft.move(to: folder, replacing: true)
    return view.checkpoint
  }
}
