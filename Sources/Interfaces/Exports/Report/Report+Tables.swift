import AuditLog
import Basics
import ExportFormat
import PDF
import Wording

extension Report {
  private typealias Column = Typesetter.Column

  func addCase(to page: Typesetter) {
    page.heading("Chronologie")
    page.table(
      [
        Column(title: "N°", share: 0.1, isNumber: true), Column(title: "Date et heure", share: 0.19),
        Column(title: "Événement", share: 0.51), Column(title: "Auteur", share: 0.2),
      ],
      tally.firstEntries.map { entry in
        let detail = French.step(of: entry) ?? entry.status.map { French.status($0).lowercased() }
        let event = French.event(entry.typeName) + (detail.map { " (\($0))" } ?? "")
        return ["\(entry.index)", moment(entry.time, separator: " "), event, French.actor(entry.actor)]
      })
    addRest(after: tally.firstEntries.count, of: summary.entries, to: page)

    page.heading("Informations et pièces jointes")
    guard !ties.isEmpty else { return page.paragraph("Aucune : les données de ce dossier ont été effacées.") }
    page.paragraph(
      "Chaque fichier est lié à l’écriture qui en a enregistré l’empreinte. Pour la lecture, l’identité déclarée "
        + "est reprise dans « \(ExportFile.identityTable) » et le texte accepté dans « \(ExportFile.consentText) », "
        + "lorsque ces étapes ont été franchies.")
    page.table(
      [
        Column(title: "Écriture", share: 0.1, isNumber: true),
        Column(title: "Fichier", share: 0.9, style: .code),
      ],
      ties.map { ["\($0.entry)", $0.file] })
  }

  func addCounts(to page: Typesetter) {
    page.heading("Écritures par type")
    addTable(of: tally.byType, "Événement", French.event, ifEmpty: "Aucune écriture.", to: page)
    guard summary.scope.caseFile == nil else { return }
    page.heading("Issue des dossiers", room: 90)
    if !tally.byStatus.isEmpty {
      page.paragraph("Nombre de passages à chaque état. Un même dossier passe par plusieurs états.")
    }
    addTable(
      of: tally.byStatus, "État atteint", French.status, withTotal: false,
      ifEmpty: "Aucun dossier n’a changé d’état.", to: page)
  }

  func addAlerts(to page: Typesetter) {
    page.heading("Alertes de sécurité", room: tally.alertsByCode.isEmpty ? 20 : 120)
    addTable(of: tally.alertsByCode, "Alerte", French.alert, ifEmpty: "Aucune alerte.", to: page)
    guard !tally.firstAlerts.isEmpty else { return }
    page.paragraph("Dans le détail qui suit, une même écriture peut cumuler une rafale d’alertes semblables.")
    page.table(
      [
        Column(title: "N°", share: 0.1, isNumber: true), Column(title: "Date et heure", share: 0.19),
        Column(title: "Alerte", share: 0.31), Column(title: "Dossier", share: 0.29),
        Column(title: "Nombre", share: 0.11, isNumber: true),
      ],
      tally.firstAlerts.map { entry, alert in
        [
          "\(entry.index)", moment(entry.time, separator: " "), French.alert(alert.code),
          entry.session ?? "–", French.number(alert.count),
        ]
      })
    addRest(after: tally.firstAlerts.count, of: tally.byType[EntryType.securityAlert.rawValue] ?? 0, to: page)
  }

  private func addTable(
    of counts: [String: Int], _ title: String, _ label: (String) -> String, withTotal: Bool = true,
    ifEmpty sentence: String, to page: Typesetter
  ) {
    guard !counts.isEmpty else { return page.paragraph(sentence) }
    page.table(
      [
        Column(title: title, share: 0.5), Column(title: "Code", share: 0.34, style: .code),
        Column(title: "Nombre", share: 0.16, isNumber: true),
      ],
      counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map { [label($0), $0, French.number($1)] },
      total: withTotal ? ["Total", "", French.number(counts.values.reduce(0, +))] : nil)
  }

  private func addRest(after shown: Int, of total: Int, to page: Typesetter) {
    guard total > shown else { return }
    page.paragraph(
      "Seules les \(shown) premières de ces \(French.number(total)) écritures sont imprimées. "
        + "Toutes figurent dans « \(ExportFile.table(part: 1)) ».")
  }
}
