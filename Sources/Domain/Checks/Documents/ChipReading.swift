import Basics
import Crypto
import Documents
import JSON
import Onboarding

/// The facts about a chip, before any is judged.
struct ChipReading: JSONValue {
  enum ActiveAuthentication: String, JSONValue {
    case passed, failed
    /// The chip has a key, and the key or the signature was not sent.
    case missing
    case unsupported
  }

  let sod: SecurityObject
  /// The data groups that were sent, and whether each has the hash that the issuer signed.
  let groups: [(number: Int, isVouchedFor: Bool)]
  /// Nil if the signature is wrong.
  let standing: ChipTrust.Standing?
  let activeAuthentication: ActiveAuthentication
  let comparison: Comparison

  init(_ sod: SecurityObject, in submission: Submission, trusting trust: ChipTrust) {
    let mrz = submission.chipMRZ
    self.sod = sod
    groups = [1, 2, 15].compactMap { number in
      submission.chipBytes("dg\(number)").map { (number, sod.vouches(for: $0, asGroup: number)) }
    }
    standing = sod.signer.map { trust.standing(of: $0, state: mrz?.issuer, on: submission.day) }
    activeAuthentication = Self.authenticate(submission, under: sod)
    comparison = Comparison(
      identity: submission.identity, printed: submission.printedMRZ, chip: mrz, day: submission.day)
  }

  /// Verifies active authentication against the challenge that the appliance issued, never a client-reported one.
  private static func authenticate(_ submission: Submission, under sod: SecurityObject)
    -> ActiveAuthentication
  {
    guard sod.groups.contains(15) else { return .unsupported }
    guard let file = submission.chipBytes("dg15"), let signature = submission.chipBytes("signature"),
      let challenge = submission.session.step(.nfc)?.challenge.flatMap({
        Base64.standard.decode($0.value.utf8)
      })
    else { return .missing }
    guard sod.vouches(for: file, asGroup: 15), let key = ChipKey(dataGroup15: file) else { return .failed }
    return key.hasSigned(challenge, with: signature) ? .passed : .failed
  }

  var json: JSON {
    [
      "signature_valid": sod.signer != nil,
      "data_groups": JSON.object(groups.map { JSON.Member(String($0.number), $0.isVouchedFor.json) }),
      "trusted": standing == .trusted, "signer": sod.signerSummary,
      "active_authentication": activeAuthentication, "fields": comparison,
    ]
  }
}
