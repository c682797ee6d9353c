// The invented cases and pictures in `files`, built into the demo by the `embed` script. The daemon does not link
// them.
import Basics

/// The demo's invented cases, and the pictures that `Tests/Support/Specimens/make.py` drew for them, by name.
package func specimenFiles() -> [String: Bytes] {
  let lines = embedded.description.bytes.split(separator: .newline).map { $0.split(separator: 0x20) }
  return Dictionary(uniqueKeysWithValues: lines.map { ($0[0].text, Base64.standard.decode($0[1]) ?? []) })
}
