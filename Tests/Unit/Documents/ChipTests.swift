import Basics
import Crypto
import Documents
import Testing

struct ChipTests {
  /// Some bytes of a SOD are signed by nobody, such as version numbers. The certificate is the CSCA's to vouch
  /// for. So a change must be refused, give another certificate, or leave all that is read as it was.
  @Test(.needsVectors, arguments: ["bsi-2008", "bsi-tr03105-5", "etsi-tr103200", "nl-specimen-2006"])
  func noChangeToASODChangesWhatItVouchesFor(name: String) throws {
    let file = try Vectors.bytes("emrtd/\(name)/EF_SOD.bin")
    let groups = try [1, 2].map { ($0, try Vectors.bytes("emrtd/\(name)/DG\($0).bin")) }
    let original = try SecurityObject(file)
    var random = Seeded(7)
    var refused = 0
    for place in file.indices {
      var altered = file
      altered[place] ^= 1 << UInt8(random.number(in: 0..<8))
      guard let sod = try? SecurityObject(altered), sod.signer != nil else {
        refused += 1
        continue
      }
      let isSame = sod.groups == original.groups && groups.allSatisfy { sod.vouches(for: $1, asGroup: $0) }
      #expect(isSame, "byte \(place)")
    }
    #expect(refused > file.count / 2)
  }

  @Test(.needsVectors) func aGroupIsVouchedForOnlyUnderItsOwnNumber() throws {
    let sod = try SecurityObject(Vectors.bytes("emrtd/nl-specimen-2006/EF_SOD.bin"))
    let file = try Vectors.bytes("emrtd/nl-specimen-2006/DG1.bin")
    #expect((0...16).filter { sod.vouches(for: file, asGroup: $0) } == [1])
  }

  @Test func junkIsRefusedByEveryReader() {
    var random = Seeded(3)
    let deep = Bytes(repeatElement([0x30, 0x80], count: 20_000).joined())
    let starts: [Bytes] = [
      [], [0x77], [0x77, 0x84, 0xFF, 0xFF, 0xFF, 0xFF], [0x61, 0x02, 0x5F], [0x6F, 0], deep,
    ]
    for start in starts {
      for count in [0, 1, 5, 300] {
        let junk = start + random.bytes(count)
        let sod = try? SecurityObject(junk)
        let trust = try? ChipTrust(files: [(name: "junk", bytes: junk)])
        #expect(
          sod == nil && trust == nil && MRZ(dataGroup1: junk) == nil && ChipKey(dataGroup15: junk) == nil)
      }
    }
  }
}
