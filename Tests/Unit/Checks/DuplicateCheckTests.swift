import Checks
import JSON
import Onboarding
import Testing

struct DuplicateCheckTests {
  private let card = Customer.cardIdentity
  private let otherName = Customer.cardIdentity.with(["given_name": "Karim", "family_name": "Autre"])

  private func second(_ identity: JSON, login: String, after first: Customer) throws -> Assessment {
    var customer = try Customer.withCard(identity, login: login, id: "ksn_2")
    return try customer.check(by: Assessor(.withListed), among: [first.session])
  }

  private func verdict(_ identity: JSON, login: String, after first: Customer) throws -> String {
    try second(identity, login: login, after: first).finding(.duplicate).verdict
  }

  @Test func oneLoginHasOneIdentityAndOnePersonOneDocument() throws {
    let first = try Customer.withCard()
    let otherNumber = card.with(["document_number": "11112222"])
    let stranger = otherName.with(["document_number": "11112222"])
    #expect(try verdict(card, login: "user-1", after: first) == "pass unique")
    #expect(try verdict(stranger, login: "user-2", after: first) == "pass unique")
    #expect(try verdict(stranger, login: "user-1", after: first) == "review other_identity")
    #expect(try verdict(otherName, login: "user-1", after: first) == "fail other_identity")
    #expect(try verdict(card, login: "user-2", after: first) == "fail same_document")
    for login in ["user-1", "user-2"] {
      #expect(try verdict(otherNumber, login: login, after: first) == "review same_person")
    }
  }

  @Test(arguments: [
    ("AMEL", "Bensaid", "1991-07-04", true), ("Saïd", "Amel", "1991-07-04", true),
    ("Amel Leila", "Ben Saïd", "1991-07-04", true), ("Amel", "Ben Saïd", "1991-07-05", false),
    ("Leila", "Ben Saïd", "1991-07-04", false),
  ])
  func aPersonIsKnownByNameAndBirth(given: String, family: String, birth: String, isSame: Bool) throws {
    let identity = card.with([
      "given_name": given, "family_name": family, "birth_date": birth, "document_number": "11112222",
    ])
    let expected = isSame ? "review same_person" : "pass unique"
    #expect(try verdict(identity, login: "user-2", after: Customer.withCard()) == expected)
  }

  @Test(arguments: ["user-1", "user-2"]) func aHitIsNotShedByApplyingAgain(login: String) throws {
    var first = try Customer.withCard(Assessor.listedIdentity)
    try first.check(by: Assessor(.withListed))
    try first.settle(.reject)
    let found = try second(otherName, login: login, after: first)
    #expect(found.finding(.duplicate)?.result == .fail)
    #expect(found.finding(.sanctions).verdict == "review earlier_hit")
    #expect(found.finding(.sanctions)?.reason.contains("Fictivi") == false)
  }

  @Test func someoneTurnedDownForAnotherCauseIsOnlyLookedAt() throws {
    var first = try Customer.withCard()
    try first.check()
    try first.settle(.reject)
    #expect(try verdict(card, login: "user-1", after: first) == "review earlier_rejection")
    #expect(try verdict(card, login: "user-2", after: first) == "review same_document")
  }
}
