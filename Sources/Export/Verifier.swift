import AuditLog
import Basics
import Files

/// Checks an export with nothing but a public key.
package func verifyExport(in folder: Path, key: VerifierKey) throws -> Checkpoint {
  guard let checkpoint = Checkpoint(try (folder / "checkpoint").read()) else {
    throw Failure.finding("checkpoint is not a signed checkpoint")
  }
  guard checkpoint.isSigned(by: key) else { throw Failure.finding("this key did not sign the checkpoint") }
  var (tree, lines) = (Frontier(), try LineReader(folder / "entries.jsonl"))
  do {
    while let line = try lines.next() {
      guard Entry.index(of: line) == tree.size else {
        throw Failure.finding("line \(tree.size + 1) of entries.jsonl is not entry \(tree.size)")
      }
      tree.append(Merkle.leaf(line))
    }
  } catch is LineReader.Problem {
    throw Failure.finding("line \(tree.size + 1) of entries.jsonl has no end")
  }
  guard TreeHead(tree) == checkpoint.tree else {
    throw Failure.finding(
      "the entries do not give the checkpoint's root, so at least one was changed or removed")
  }
  return checkpoint
}
