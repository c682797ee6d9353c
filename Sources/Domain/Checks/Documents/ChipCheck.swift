import Basics
import Documents
import JSON
import Onboarding

/// ICAO 9303 passive and active authentication, and the chip's agreement with the rest of the submission.
package enum ChipCheck {
  /// Nil for a CIN or a Tunisian passport, which have no chip, unless one was read all the same.
  package static func run(_ submission: Submission, trusting trust: ChipTrust) -> Finding? {
    guard let file = submission.chipBytes("sod") else { return unread(submission) }
    guard let sod = try? SecurityObject(file) else {
      return Finding(.chip, .fail, code: "malformed", "L'objet de sécurité (SOD) de la puce est illisible.")
    }
    let chip = ChipReading(sod, in: submission, trusting: trust)
    let objections = failures(of: chip) + doubts(about: chip)
    let verdict = objections.first ?? success(of: chip)
    var details = chip.json
    details["objections"] = objections.map { ["code": $0.code, "reason": $0.reason] as JSON }.json
    return Finding(.chip, verdict.result, code: verdict.code, verdict.reason, details: details)
  }

  private static func unread(_ submission: Submission) -> Finding? {
    if submission.identity?.documentType == .cin || submission.hasTunisianPassport { return nil }
    let (code, cause) =
      switch submission.content(of: .nfc)["skip"].string {
      case "no_chip": ("no_chip", "le client indique que son document n'en a pas")
      case .some: ("unreadable", "le téléphone n'y est pas parvenu")
      case nil where submission.session.product.steps.contains(.nfc):
        ("no_nfc", "le téléphone n'a pas de NFC")
      case nil: ("not_asked", "ce produit ne le demande pas")
      }
    return Finding(.chip, .notRun, code: code, "La puce n'a pas été lue : \(cause).")
  }

  /// The gravest first.
  private static func failures(of chip: ChipReading) -> [Finding] {
    var found: [Finding] = []
    func fail(_ code: String, _ reason: String) { found.append(Finding(.chip, .fail, code: code, reason)) }
    if chip.sod.signer == nil { fail("bad_signature", "La signature des données de la puce est fausse.") }
    let altered = chip.groups.filter { !$0.isVouchedFor }.map { "DG\($0.number)" }.joined(separator: ", ")
    if !altered.isEmpty {
      fail("altered", "Des données de la puce ne sont pas celles que l'émetteur a signées : \(altered).")
    }
    if chip.comparison.chip == nil {
      fail("malformed", "L'identité inscrite dans la puce (DG1) est illisible.")
    }
    if chip.activeAuthentication == .failed {
      fail("challenge_failed", "La puce n'a pas signé correctement notre défi : c'est une copie ou un rejeu.")
    }
    if chip.standing == .revoked {
      fail("signer_revoked", "L'État émetteur a révoqué le certificat qui a signé la puce.")
    }
    if let fields = chip.comparison.declaredFields(.different).labels {
      fail("identity_mismatch", "La puce contredit l'identité déclarée : \(fields).")
    }
    if let fields = chip.comparison.printedFields(.different).labels {
      fail("mrz_mismatch", "La puce contredit la bande MRZ imprimée : \(fields).")
    }
    return found
  }

  private static func doubts(about chip: ChipReading) -> [Finding] {
    var found: [Finding] = []
    func doubt(_ code: String, _ reason: String) { found.append(Finding(.chip, .review, code: code, reason)) }
    switch chip.standing {
    case .unknownIssuer:
      doubt(
        "unknown_issuer",
        "Aucune autorité (CSCA) chargée par la banque ne reconnaît le signataire de la puce : son origine n'est pas prouvée."
      )
    case .otherCountry:
      doubt("issuer_mismatch", "La puce est signée par l'autorité d'un autre État que celui du document.")
    case .outOfDate:
      doubt(
        "signer_expired",
        "Le certificat du signataire de la puce, ou de son autorité, est hors de sa période de validité.")
    case .trusted, .revoked, nil: break
    }
    // Whoever holds only a copy of the data would leave out just this.
    if chip.activeAuthentication == .missing {
      doubt(
        "challenge_missing",
        "Cette puce sait prouver qu'elle n'est pas une copie, mais la preuve n'a pas été transmise.")
    }
    if chip.sod.groups.contains(2), !chip.groups.contains(where: { $0.number == 2 }) {
      doubt("portrait_missing", "Le portrait inscrit dans la puce (DG2) n'a pas été transmis.")
    }
    if let fields = chip.comparison.declaredFields(.doubtful).labels {
      doubt("identity_doubtful", "La puce ne confirme pas toute l'identité déclarée. À vérifier : \(fields).")
    }
    if let fields = chip.comparison.printedFields(.doubtful).labels {
      doubt("mrz_doubtful", "La bande MRZ, peut-être mal lue, diffère de la puce. À vérifier : \(fields).")
    }
    return found
  }

  private static func success(of chip: ChipReading) -> Finding {
    let signed = "Les données de la puce sont intactes et signées par un émetteur reconnu"
    return chip.activeAuthentication == .passed
      ? Finding(.chip, .pass, code: "authentic", "\(signed), et la puce a répondu à notre défi.")
      : Finding(
        .chip, .pass, code: "passive_only",
        "\(signed). Cette puce n'a pas d'authentification active : une copie de ses données n'est pas exclue."
      )
  }
}
