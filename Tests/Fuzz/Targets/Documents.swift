import Basics
import Documents

/// A zone, then a typed name.
func fuzzMRZ(_ input: Bytes) {
  let parts = input.parts(2)
  guard let mrz = try? MRZ(parts[0].text) else { return }
  examine(mrz, typed: parts[1].text)
}

/// The input as each of a chip's files. For DG15, what follows the key is the signature.
func fuzzChip(_ input: Bytes) {
  if let sod = try? SecurityObject(input) {
    _ = (sod.signerSummary, sod.groups.map { sod.vouches(for: input, asGroup: $0) })
    _ = sod.signer.map { ChipTrust().standing(of: $0, state: "FRA", on: CalendarDate(inUTC: now)) }
  }
  if let mrz = MRZ(dataGroup1: input) { examine(mrz, typed: "Essai") }
  let digits = input.dropFirst().first.map { $0 < 0x80 ? 0 : Int($0 & 3) } ?? 0
  let size = 2 + digits + input.dropFirst(digits == 0 ? 1 : 2).prefix(max(1, digits)).bigEndianValue
  let key = ChipKey(dataGroup15: Bytes(input.prefix(size)))
  _ = key?.hasSigned("12345678".bytes, with: Bytes(input.dropFirst(size)))
}

func fuzzCSCA(_ input: Bytes) { _ = try? ChipTrust(files: [(name: "input", bytes: input)]) }

private func examine(_ mrz: MRZ, typed: String) {
  let name = mrz.name
  let today = CalendarDate(inUTC: now)
  _ = (mrz.json, mrz.birthDate.allows(today), mrz.birthDate.asBirth(seenOn: today))
  _ = (mrz.expiryDate.asExpiry(seenOn: today), Country.alpha2(ofICAO: mrz.nationality))
  _ = (name.hasFamilyName(typed), name.hasGivenNames(typed), name.isUndivided(given: typed, family: typed))
  if !name.family.isEmpty, !name.family.utf8.contains(where: \.isDigit) {
    precondition(name.hasFamilyName(name.family), "a name must agree with itself")
  }
}
