import AuditLog
import Basics
import ExportFormat
import PDF
import Wording

/// The report in French, to read and print. It proves nothing by itself, and says how to get the proof.
struct Report {
  let summary: Summary
  let tally: Tally
  let ties: [Proof.Tie]
  let zone: TimeZone
  let madeAt: Timestamp

  private var isForCustomer: Bool { summary.scope.caseFile?.isForCustomer ?? false }

  func pdf() throws -> Bytes {
    let title = isForCustomer ? "Copie de votre dossier" : "Rapport du journal d’audit"
    let page = try Typesetter(title: title)
    page.title(title, above: subject)
    addOverview(to: page)
    if summary.scope.caseFile != nil { addCase(to: page) }
    if !isForCustomer {
      addCounts(to: page)
      addAlerts(to: page)
    }
    addSeal(to: page)
    addInstructions(to: page)
    return try page.finish(footer: "\(summary.checkpoint.origin) – export du \(moment(madeAt))")
  }

  func moment(_ time: Timestamp, separator: String = " à ") -> String {
    let clock = zone.wallClock(at: time)
    return French.date(clock.date) + separator + clock.time
  }

  private var subject: String {
    switch summary.scope {
    case .log: "Journal entier"
    case .period(let period): "Période du \(French.date(period.from)) au \(French.date(period.to)) inclus"
    case .caseFile(let file): "Dossier \(file.id)"
    }
  }

  private func addOverview(to page: Typesetter) {
    var facts = [
      ("Établissement", String(summary.checkpoint.origin.drop { $0 != "/" }.dropFirst())),
      ("Export établi le", moment(madeAt)), ("Fuseau horaire", "\(zone), pour toutes les heures indiquées"),
    ]
    if let period = summary.scope.period {
      facts.append(("Période", "du \(moment(period.start)) au \(moment(period.end))"))
    }
    facts.append(("Écritures", French.number(summary.entries)))
    if let first = tally.firstEntries.first, let last = tally.last {
      facts.append(("Première écriture", "n° \(first.index), le \(moment(first.time))"))
      facts.append(("Dernière écriture", "n° \(last.index), le \(moment(last.time))"))
    }
    if summary.scope.caseFile != nil, !isForCustomer, let status = tally.lastStatus {
      facts.append(("État du dossier", French.status(status)))
    }
    page.facts(facts)
    page.box(coverage, in: .body, colour: summary.isPartial ? Palette.warning : Palette.shade)
    guard !summary.isRecorded else { return }
    page.box(
      "Export non inscrit au journal. Il a été tiré des copies scellées, sans passer par la base de données. "
        + "Le journal peut compter des écritures plus récentes. Demandez-en la raison à l’établissement.",
      in: .body, colour: Palette.warning)
  }

  private var coverage: String {
    switch summary.scope {
    case .log:
      "Cet export contient toutes les écritures du journal, de la première à celle du point de contrôle."
    case .period where summary.isPartial:
      "Période partielle : le journal ne contenait encore aucune écriture postérieure à la période. "
        + "Aucune écriture ne manque jusqu’au point de contrôle, mais d’autres ont pu suivre."
    case .period:
      "Période complète : toutes ses écritures figurent dans cet export. Les écritures voisines, jointes à la "
        + "preuve, montrent qu’aucune ne manque, ni au début ni à la fin."
    case .caseFile where isForCustomer:
      "Cette copie contient vos propres démarches, ainsi que les informations et les pièces que vous avez "
        + "fournies. Chacune figure dans le journal signé de l’établissement. Elle ne reprend pas tout le dossier."
    case .caseFile:
      "Cet export contient tous les changements du dossier, chacun désignant le précédent. Les consultations et "
        + "les alertes qui y figurent sont authentiques ; seul l’export d’une période prouve qu’il n’en manque "
        + "aucune. Ce répertoire contient des données personnelles."
    }
  }

  private func addSeal(to page: Typesetter) {
    let tree = summary.checkpoint.tree
    page.heading(isForCustomer ? "Signature du journal" : "Point de contrôle et clé", room: 130)
    page.paragraph(
      "Le fichier « checkpoint » porte la signature de l’établissement sur tout son journal. Conservez-le : il "
        + "permettra de prouver, avec un export ultérieur, que le journal n’a fait que s’allonger.")
    page.facts(
      [
        ("Journal", summary.checkpoint.origin), ("Nombre d’écritures", "\(tree.size)"),
        ("Racine (SHA-256)", tree.root.base64), ("Clé publique", summary.signer.description),
        ("Empreinte de la clé", summary.keyFingerprint),
      ], in: .code)
  }

  private func addInstructions(to page: Typesetter) {
    page.heading("Comment vérifier", room: 190)
    page.paragraph(
      "Ce rapport ne prouve rien à lui seul. La vérification porte sur le répertoire entier, ce rapport compris, "
        + "et ne demande ni base de données ni réseau.")
    page.paragraph(
      "1. Prenez la clé publique que l’établissement vous a remise par une autre voie. Ne la recopiez pas de ce "
        + "rapport : un faux porterait la clé du faussaire.")
    page.paragraph("2. Lancez la commande suivante, sans avoir rien modifié ni ajouté dans le répertoire.")
    page.box("vitakyc audit verify RÉPERTOIRE --key CLÉ", in: .code)
    page.paragraph(
      "3. « Verified » signifie que rien n’a été modifié, ajouté ni retiré ; la racine et l’empreinte affichées "
        + "sont alors celles de ce rapport. « NOT verified » est suivi de l’anomalie et de son emplacement.")
    page.paragraph("4. Si vous avez conservé le fichier « checkpoint » d’un export antérieur, joignez-le.")
    page.box("vitakyc audit verify RÉPERTOIRE --key CLÉ --since ANCIEN_CHECKPOINT", in: .code)
  }
}
