import Basics
import Checks
import JSON
import Onboarding
import Testing

struct DocumentReadingTests {
  private func reading(_ picture: PictureResult, _ side: DocumentSide = .cinFront) -> JSON {
    DocumentReading(picture, expecting: side, today: CalendarDate("2027-01-02")!).json
  }

  @Test func onlyWhatIsSureIsFilledIn() throws {
    let front = try Card.front(
      ["given_name": unsure("امال"), "birth_place": unsure()], tampering: ["overlay": 1])
    let identity: JSON = [
      "document_type": "cin", "nationality": "TN", "document_number": "04815260", "family_name_ar": "بن سعيد",
      "birth_date": "1991-07-04",
    ]
    #expect(
      reading(front) == ["analysed": true, "kind": "cin_front", "warnings": [String](), "identity": identity])
    #expect(reading(.failure(.failed))["analysed"] == false.json)
  }

  @Test func aWrongPictureIsNamed() throws {
    let cases: [(PictureResult, DocumentSide, [String])] = try [
      (Card.back(), .cinBack, []), (Card.back(), .cinFront, ["WRONG_SIDE"]),
      (Card.front(), .cinBack, ["WRONG_SIDE"]),
      (Card.front(), .passport, ["WRONG_DOCUMENT"]), (Card.other(), .cinFront, ["WRONG_DOCUMENT"]),
      (Card.other(sharpness: 0), .cinFront, ["BLUR"]),
      (Card.back(unsure()), .cinBack, ["ILLEGIBLE"]),
      (Card.other("passport"), .passport, ["ILLEGIBLE"]), (.failure(.unreadable), .cinFront, ["UNREADABLE"]),
    ]
    for (picture, side, warnings) in cases {
      #expect(reading(picture, side)["warnings"].strings == warnings.map { "W_DOCUMENT_\($0)" })
    }
  }

  @Test func theStepWarnsOfWhatTheCheckWouldDoubt() throws {
    let cases: [([PictureResult], DocumentType?, [String])] = try [
      ([Card.front(), Card.back()], nil, []), ([Card.back(), Card.front()], .cin, []),
      ([Card.front(), Card.front()], nil, ["WRONG_SIDE"]),
      ([Card.back(), Card.back()], .cin, ["WRONG_SIDE"]),
      ([Card.back()], .cin, ["WRONG_SIDE"]), ([Card.other(), Card.other()], .cin, ["WRONG_DOCUMENT"]),
      ([Card.other(), Card.front()], .cin, ["WRONG_DOCUMENT"]),
      ([Card.front()], .passport, ["WRONG_DOCUMENT"]),
      ([Card.front(["birth_date": unsure()]), Card.back()], .cin, ["ILLEGIBLE"]),
      ([Card.other()], nil, []), ([Card.other()], .residencePermit, []),
    ]
    for (pictures, type, warnings) in cases {
      #expect(Misfit.warnings(about: pictures, declared: type) == warnings.map { "W_DOCUMENT_\($0)" })
    }
  }

  @Test func eachSignOfTamperingIsADoubtWithItsMeasure() throws {
    func judge(_ front: PictureResult, selfie: PictureResult? = nil) throws -> CheckOutcome? {
      DocumentPictureCheck.judge([front, try Card.back()], selfie: selfie)
    }
    let selfie = try look(face(), with: ["hash": "ffffffff00000000"])
    #expect(try judge(Card.front(tampering: ["overlay": 0.49]), selfie: selfie).verdict == "pass clear")
    #expect(try judge(Card.front(tampering: ["screen": 0.5])).verdict == "review screen_photographed")
    #expect(try judge(Card.front(tampering: ["photocopy": 1])).verdict == "review photocopy")
    let overlaid = try judge(Card.front(tampering: ["overlay": 0.8, "photocopy": 0.6]))
    #expect(overlaid.verdict == "review portrait_overlaid")
    #expect(overlaid?.details["signs"].array?.map(\.["measure"].number) == [0.8, 0.6])
    #expect(try judge(look(face(distance: 0.05)), selfie: selfie).verdict == "review selfie_as_document")
    #expect(try judge(look(face(distance: 0.05, yaw: 0.03)), selfie: selfie).verdict == "pass clear")
    let savedAgain = try look(face(distance: 0.4), with: ["hash": "ffffffff00000003"])
    #expect(try judge(savedAgain, selfie: selfie).verdict == "review selfie_as_document")
  }

  @Test func correctingAnIdentityThatCameFromThePicturesKeepsThem() throws {
    var customer = try Customer("CARD")
    try customer.record(.document, ["front": customer.upload()])
    try customer.record(.identity, Card.identity)
    try customer.record(.identity, Card.identity.with(["document_number": "04815261"]))
    #expect(try Session(record: customer.session.record) == customer.session)
    #expect(customer.session.state(of: .document) == .completed)

    try customer.record(.document, ["front": customer.upload()])
    try customer.record(.identity, Customer.identity)
    #expect(customer.session.state(of: .document) == .completed)
    try customer.record(.identity, Card.identity)
    #expect(customer.session.state(of: .document) == .pending)
  }
}
