import AuditLog
import Basics
import Crypto
import JSON

let signer = NoteSigner(name: "vitakyc/TN-BANQUEX", key: .ed25519())!

/// Checkpoints, rotations, keys, entries and receipts.
func fuzzNotes(_ input: Bytes) {
  if let checkpoint = Checkpoint(input) {
    precondition(checkpoint.description.bytes == input, "a checkpoint has one spelling")
    precondition(!checkpoint.isSigned(by: signer.verifier), "this key signed nothing")
  }
  _ = (Rotation(input.text), VerifierKey(input.text), Entry(line: input[...]), Entry.index(of: input[...]))
  if let receipt = try? Receipt(JSON(parsing: input)) {
    precondition((try? receipt.verify(trusting: signer.verifier)) == nil, "this key signed nothing")
  }
}
