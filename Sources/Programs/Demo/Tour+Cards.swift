import Basics
import JSON
import Specimens

/// The tour's part on the reading of the identity card.
extension Tour {
  /// `checks` are those of the tour's honest customer.
  func showCards(after checks: JSON, _ core: Visitor) async throws {
    let own = Self.check("card", in: checks)
    guard specimen.isDrawn, own["result"].string != "not_run" else { return }
    try expect(own["result"].string == "pass", "the specimen's card to pass, not \(own["code"].string ?? "")")
    let read = (own["details"]["fields"].array ?? []).filter { !$0["agreement"].isNull }
    Console.done(
      "card", "both sides read, and as declared: \(read.flatMap(\.["field"].strings).joined(separator: ", "))"
    )
    try await showCaught("library", as: "not_a_cin", titled: "library card", core)
    try await showCaught("renamed", as: "name_differs", titled: "changed name", core)
  }

  private func showCaught(_ name: String, as code: String, titled title: String, _ core: Visitor) async throws
  {
    let person = try Specimen("tour_\(name)", drawnIn: specimenFiles())
    _ = try await applyForBasicAccount(person, as: person.identity)
    let card = Self.check("card", in: try await checked(person.session, by: core))
    try expect(card["code"].string == code, "a \(title) to be \(code), not \(card["code"].string ?? "")")
    try await decide(person.session, ["decision": "reject", "reason": card["reason"]])
    try await confirm(person.session, as: "rejected")
    Console.done(title, "caught as \(code), and rejected: \(card["reason"].string ?? "")")
  }
}
