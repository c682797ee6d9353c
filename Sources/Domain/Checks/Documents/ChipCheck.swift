import Basics
import Documents
import JSON
import Onboarding

/// ICAO 9303 passive and active authentication, and the chip's agreement with the rest of the submission.
package enum ChipCheck {
  /// Nil for a CIN or a Tunisian passport, which have no chip, unless one was read all the same.
  package static func run(_ submission: Submission, trusting trust: ChipTrust) -> CheckOutcome? {
    guard let file = submission.chipBytes("sod") else { return unread(submission) }
    guard let sod = try? SecurityObject(file) else {
      return CheckOutcome(.chip, .fail, .malformed)
    }
    let chip = ChipReading(sod, in: submission, trusting: trust)
    let objections = failures(of: chip) + doubts(about: chip)
    var outcome = (objections.first ?? success(of: chip)).with(details: chip.json)
    outcome.objections = objections
    outcome.documentNames = chip.comparison.documentNames
    return outcome
  }

  private static func unread(_ submission: Submission) -> CheckOutcome? {
    if submission.identity?.documentType == .cin || submission.hasTunisianPassport { return nil }
    let cause: Cause =
      switch submission.chipSkipReason {
      case .noChip: .noChip
      case .unreadable: .unreadable
      case nil: submission.session.product.steps.contains(.nfc) ? .noNFC : .notAsked
      }
    return CheckOutcome(.chip, .notRun, cause)
  }

  /// The gravest first.
  private static func failures(of chip: ChipReading) -> [CheckOutcome] {
    var found: [CheckOutcome] = []
    func fail(_ cause: Cause, _ remarks: Remark...) {
      found.append(CheckOutcome(.chip, .fail, cause, remarks))
    }
    if chip.sod.signer == nil { fail(.badSignature) }
    let altered = chip.groups.filter { !$0.isVouchedFor }.map(\.number)
    if !altered.isEmpty {
      fail(.altered, .alteredDataGroups(altered))
    }
    if chip.comparison.chip == nil {
      fail(.malformed, .chipIdentityUnreadable)
    }
    if chip.activeAuthentication == .failed {
      fail(.challengeFailed)
    }
    if chip.standing == .revoked {
      fail(.signerRevoked)
    }
    if let fields = chip.comparison.declaredFields(.different).nonEmpty {
      fail(.identityMismatch, .fieldsDisagree(.chipContradictsIdentity, fields))
    }
    if let fields = chip.comparison.printedFields(.different).nonEmpty {
      fail(.mrzMismatch, .fieldsDisagree(.chipContradictsMRZ, fields))
    }
    return found
  }

  private static func doubts(about chip: ChipReading) -> [CheckOutcome] {
    var found: [CheckOutcome] = []
    func doubt(_ cause: Cause, _ remarks: Remark...) {
      found.append(CheckOutcome(.chip, .review, cause, remarks))
    }
    switch chip.standing {
    case .unknownIssuer:
      doubt(
        .unknownIssuer
      )
    case .otherCountry:
      doubt(.issuerMismatch)
    case .outOfDate:
      doubt(
        .signerExpired)
    case .trusted, .revoked, nil: break
    }
    // Someone with only a copy of the chip's data cannot sign the challenge, and would leave the signature out.
    if chip.activeAuthentication == .missing {
      doubt(
        .challengeMissing)
    }
    if chip.sod.groups.contains(2), !chip.groups.contains(where: { $0.number == 2 }) {
      doubt(.portraitMissing)
    }
    if let fields = chip.comparison.declaredFields(.doubtful).nonEmpty {
      doubt(.identityDoubtful, .fieldsDisagree(.chipDoubtsIdentity, fields))
    }
    if let fields = chip.comparison.printedFields(.doubtful).nonEmpty {
      doubt(.mrzDoubtful, .fieldsDisagree(.chipDoubtsMRZ, fields))
    }
    return found
  }

  private static func success(of chip: ChipReading) -> CheckOutcome {
    CheckOutcome(.chip, .pass, chip.activeAuthentication == .passed ? .authentic : .passiveOnly)
  }
}
