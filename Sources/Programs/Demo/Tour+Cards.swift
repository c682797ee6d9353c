import Basics
import JSON
import Specimens

/// The tour's part on the reading of the identity card.
extension Tour {
  /// `checks` are those of the tour's honest customer.
  func showCards(after checks: JSON, _ core: Visitor) async throws {
    let own = Self.check("card", in: checks)
    guard specimen.isDrawn, own["result"].string != "not_run" else { return }
    Console.done("card", "\(own["code"].string ?? ""): \(own["reason"].string ?? "")")
    try await showCaught("library", titled: "library card", core)
    try await showCaught("renamed", titled: "changed name", core)
  }

  private func showCaught(_ name: String, titled title: String, _ core: Visitor) async throws {
    let person = try Specimen("tour_\(name)", drawnIn: specimenFiles())
    _ = try await applyForBasicAccount(person, as: person.identity)
    let card = Self.check("card", in: try await checked(person.session, by: core))
    try expect(card["result"].string != "pass", "a \(title) to be flagged")
    try await decide(person.session, ["decision": "reject", "reason": card["reason"]])
    try await confirm(person.session, as: "rejected")
    Console.done(
      title, "flagged as \(card["code"].string ?? ""), and rejected: \(card["reason"].string ?? "")")
  }
}
