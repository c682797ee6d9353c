import Files
import NameSamples
import Testing

/// The card reader's training leaves these names out, and its benchmark uses no others.
@Test func theListOfHeldOutNamesIsTheHeldOutHalf() throws {
  let file = Path(#filePath).parent.parent.parent / "Support/NameSamples/names/held-out.txt"
  let listed = try file.readText().split(separator: "\n").dropFirst().map(String.init)
  #expect(try listed == NameStock.read().halves.heldOut.all.map(\.arabic))
}
