import Basics
import Checks
import JSON
import Onboarding
import Testing
import Wording

struct FindingWordingTests {
  @Test(arguments: Cause.allCases) func eachCauseHasThreeSentences(cause: Cause) {
    for check in CheckName.allCases {
      let sentence = cause.sentence(for: check)
      #expect(Language.allCases.allSatisfy { sentence[$0].hasSuffix(".") } && sentence.fr != sentence.en)
      #expect(sentence.ar.unicodeScalars.contains { (0x600...0x6FF).contains($0.value) })
    }
  }

  @Test func aSharedCodeIsWordedForItsCheck() {
    #expect(Cause.clear.sentence(for: .sanctions).en == "No match in the loaded lists.")
    #expect(Cause.clear.sentence(for: .documentPicture).en == "No flaw was found in the document’s picture.")
  }

  private static let remarks: [(Remark, String)] = [
    (.documentExpired(on: CalendarDate("2025-03-07")!), "Le document a expiré le 07/03/2025."),
    (
      .fieldsDisagree(.chipContradictsMRZ, [.birthDate, .sex]),
      "La puce contredit la bande MRZ imprimée : date de naissance, sexe."
    ),
    (
      .poorDocumentPicture([.dark, .blur, .dark]), "L’image du document est à vérifier : floue, trop sombre."
    ),
    (.clearDocumentPicture(despite: [.glare]), "L’image du document est nette et assez grande (reflet)."),
    (.cannotOpen(.portrait(.chip)), "Impossible d’ouvrir le portrait de la puce : à examiner par un agent."),
    (.moreMatches(1), "Une autre fiche correspond."), (.moreMatches(2), "2 autres fiches correspondent."),
  ]

  @Test(arguments: remarks) func aRemarkGivesItsParticulars(remark: Remark, french: String) {
    #expect(remark.inFrench == french)
  }

  /// Exports vouch for these bytes, whatever a later release would say of the same case.
  @Test func aStoredFindingKeepsItsBytesAndGivesItsValues() throws {
    let stored = """
      {"name":"sanctions","result":"fail","code":"retired_code","reason":"Ancien texte.",\
      "details":{"count":3,"matches":["un/ab"],"extra":1}}
      """
    let finding = try Finding(record: JSON(parsing: stored.bytes))
    #expect(finding.json.bytes.text == stored)
    #expect(
      finding.cause == nil && finding.isHit && finding.matches == ListMatches(keys: ["un/ab"], count: 3))
  }

  @Test func everyFindingOfAHitReadsBackEqual() throws {
    var customer = try Customer.withCard(Assessor.listedIdentity)
    let findings = try customer.check(by: Assessor(.withListed)).findings
    #expect(findings.contains { $0.matches?.count == 1 })
    #expect(try findings.map { try Finding(record: $0.json) } == findings)
  }
}
