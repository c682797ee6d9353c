import Basics
import Documents
import Files
import JSON

extension Command {
  static let inspectMRZ = Command(
    name: "inspect mrz", summary: "Read a machine-readable zone and verify its check digits.",
    operands: ["FILE"], options: [.json]
  ) { invocation in
    let file = Path(invocation.operands[0])
    let mrz: MRZ
    do {
      mrz = try MRZ(file.readText())
    } catch  where error is MRZ.Unreadable || (error as? Failure)?.kind == .finding {
      let problem = error is Failure ? "\(error)" : "\(file) is not an MRZ: \(error)"
      invocation.report(["valid": false, "error": problem], or: problem)
      throw Reported()
    }
    let fields = (mrz.json.members ?? []).compactMap { field in
      field.value.string.flatMap { $0.isEmpty ? nil : (field.name, $0) }
    }
    let wrong = mrz.wrongDigits.map(\.rawValue).joined(separator: ", ")
    let verdict = mrz.isValid ? "Every check digit is right." : "Wrong check digits: \(wrong)."
    invocation.report(mrz.json, or: table(fields) + verdict)
    if !mrz.isValid { throw Reported() }
  }

  static let inspectChip = Command(
    name: "inspect chip",
    summary: "Verify a chip's files (EF_SOD.bin, DG1.bin, ...) against their signature.",
    operands: ["DIR"],
    options: [
      Option(
        name: "csca", value: "FILE", help: "CSCA certificates or a master list; the signer must be theirs"),
      .json,
    ]
  ) { invocation in
    var trust = try ChipTrust(files: [])
    var problem = Failure?.none
    do {
      if let file = invocation["csca"] {
        trust = try ChipTrust(files: [(name: file, bytes: Path(file).read(limit: 256 << 20))])
      }
    } catch let failure as Failure where failure.kind == .finding {
      // Go on without trusted authorities, since the chip's own signature can still be reported.
      problem = failure
    }
    let chip: ChipFolder
    do {
      chip = try ChipFolder(Path(invocation.operands[0]), trusting: trust)
    } catch let failure as Failure where failure.kind == .finding {
      invocation.report(
        ["signature_valid": false, "data_groups": JSON.object([]), "trusted": false, "error": "\(failure)"],
        or: "\(failure)")
      throw Reported()
    }
    if problem == nil, !chip.groups.contains(where: { $0.number == 1 }) {
      problem = Failure.finding("\(invocation.operands[0]) holds no DG1.bin, so no identity was verified")
    }
    var report = chip.json
    if let problem { report["error"] = "\(problem)".json }
    if !trust.warnings.isEmpty { report["warnings"] = trust.warnings.json }
    invocation.report(
      report, or: String(table(chip.rows + trust.warnings.map { ("Warning", $0) }).dropLast()))
    if let problem { throw problem }
    guard chip.isIntact, invocation["csca"] == nil || chip.standing == .trusted else { throw Reported() }
  }
}

/// A chip's files, as a reader saved them.
private struct ChipFolder {
  let sod: SecurityObject
  let groups: [(number: Int, isVouchedFor: Bool)]
  let mrz: MRZ?
  let standing: ChipTrust.Standing?

  init(_ folder: Path, trusting trust: ChipTrust) throws {
    let names = try folder.children()
    // Readers also write `EF.SOD`, `sod.bin`, `EF_DG1.bin` or `Datagroup1.bin`.
    func read(_ stems: String...) throws -> Bytes? {
      let spellings = stems.flatMap { [$0, "ef_\($0)", "ef.\($0)"] }.flatMap { ["\($0).bin", $0] }
      return try names.first { spellings.contains($0.lowercased()) }.map { try (folder / $0).read() }
    }
    guard let file = try read("sod") else { throw Failure("\(folder) holds no EF_SOD.bin") }
    let sod: SecurityObject
    do {
      sod = try SecurityObject(file)
    } catch {
      throw Failure.finding("the SOD in \(folder) cannot be read: \(error)")
    }
    let files = try (1...16).compactMap { number in
      try read("dg\(number)", "datagroup\(number)").map { (number: number, bytes: $0) }
    }
    let mrz = files.first { $0.number == 1 }.flatMap { MRZ(dataGroup1: $0.bytes) }
    self.sod = sod
    self.mrz = mrz
    groups = files.map { ($0.number, sod.vouches(for: $0.bytes, asGroup: $0.number)) }
    standing = sod.signer.map { trust.standing(of: $0, state: mrz?.issuer, on: CalendarDate(inUTC: .now)) }
  }

  var isIntact: Bool { sod.signer != nil && groups.allSatisfy(\.isVouchedFor) }

  var json: JSON {
    [
      "signature_valid": sod.signer != nil,
      "data_groups": JSON.object(groups.map { JSON.Member(String($0.number), $0.isVouchedFor.json) }),
      "trusted": standing == .trusted, "trust": standing?.rawValue, "signed_groups": sod.groups,
      "hash": sod.algorithm.rawValue, "signer": sod.signerSummary, "mrz": mrz,
    ]
  }

  var rows: [(String, String)] {
    let hashes = groups.map { number, isVouchedFor in
      let fault = sod.groups.contains(number) ? "NOT what was signed" : "NOT listed in the SOD"
      return ("DG\(number)", isVouchedFor ? "matches its hash" : fault)
    }
    let signer = (sod.signerSummary?.members ?? []).map { ("signer \($0.name)", $0.value.string ?? "") }
    let trusted = standing == .trusted ? "yes" : "no: \(standing?.rawValue ?? "bad_signature")"
    return [("signature", sod.signer == nil ? "WRONG" : "valid")] + hashes + signer + [("trusted", trusted)]
  }
}
