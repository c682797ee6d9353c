import Checks
import JSON
import Onboarding
import Testing

struct DocumentPictureTests {
  private static func zone(name: String = "BEN<SAID<<AMEL", number: String = "ZX481526<") -> String {
    func guarded(_ text: String) -> String {
      let values = text.enumerated().map { (Int(String($1), radix: 36) ?? 0) * [7, 3, 1][$0 % 3] }
      return text + String(values.reduce(0, +) % 10)
    }
    let fields = [number, "910704", "310218", "<".repeated(14)].map(guarded)
    return "P<TUN\(name)\("<".repeated(39 - name.count))\n"
      + "\(fields[0])TUN\(fields[1])F\(fields[2])\(fields[3])\(guarded(fields.joined()).suffix(1))"
  }

  private func mrz(sent: String? = nil, _ front: PictureResult) throws -> String {
    var pictured = try PicturedCase()
    pictured.sentMRZ = sent
    pictured.pictures.results[.document] = [front, try look()]
    return MRZCheck.run(try pictured.submission).verdict
  }

  private func bearing(_ zone: String, certain: Bool = true) throws -> PictureResult {
    let lines = zone.split(separator: "\n").map(String.init)
    return try look(face(), with: ["mrz": ["lines": lines, "certain": certain] as JSON])
  }

  private func quality(_ sides: PictureResult...) throws -> String {
    var pictured = try PicturedCase()
    pictured.pictures.results = [.document: sides]
    return DocumentPictureCheck.run(try pictured.submission).verdict
  }

  @Test func theZoneInThePictureIsHeldAgainstWhatWasDeclared() throws {
    #expect(try mrz(bearing(Self.zone())) == "pass consistent")
    #expect(try mrz(bearing(Self.zone(number: "ZX481527<"))) == "fail identity_mismatch")
    #expect(try mrz(bearing(Self.zone(name: "GHARBI<<AMEL"))) == "review identity_doubtful")
    #expect(try mrz(bearing(Self.zone(), certain: false)) == "not_run not_sent")
    #expect(try mrz(bearing(Self.zone().replacing("910704", with: "920704"))) == "review picture_check_digit")
    #expect(try mrz(.failure(.failed)) == "review analysis_failed")
  }

  @Test func andAgainstTheZoneThatWasSent() throws {
    #expect(try mrz(sent: Self.zone(), bearing(Self.zone())) == "pass consistent")
    #expect(try mrz(sent: Self.zone(), bearing(Self.zone(number: "ZX481527<"))) == "fail picture_mismatch")
    #expect(try mrz(sent: Self.zone(), .failure(.failed)) == "not_run not_on_picture")
  }

  @Test func aPoorSideIsADoubt() throws {
    #expect(try quality(look(face()), look()) == "pass clear")
    #expect(try quality(look(face(), with: ["glare": 0.5]), look()) == "pass clear")
    #expect(try quality(look(face()), look(with: ["sharpness": 0])) == "review poor_picture")
    #expect(try quality(look(face()), .failure(.unreadable)) == "review unreadable_picture")
    #expect(try quality(.failure(.unavailable), .failure(.unavailable)) == "not_run worker_unavailable")
    #expect(try quality(.failure(.noWorker), .failure(.noWorker)) == "not_run not_analysed")
  }

  @Test func eachFlawHasItsWarning() throws {
    let selfies: [(PictureResult, [String])] = try [
      (look(face()), []), (.failure(.failed), []), (.failure(.unreadable), ["UNREADABLE"]),
      (look(), ["NO_FACE"]),
      (look(face(), face()), ["SEVERAL_FACES"]), (look(face(eyes: 10)), ["TOO_SMALL"]),
      (look(face().with(["sharpness": 0, "glare": 0.5])), ["BLUR", "GLARE"]),
      (look(face().with(["sharpness": 0, "brightness": 0.05])), ["DARK"]),
    ]
    for (selfie, flaws) in selfies {
      #expect(Flaw.warnings(about: .selfie, [selfie]) == flaws.map { "W_SELFIE_\($0)" })
    }
    #expect(try Flaw.warnings(about: .document, [look(), look()]) == ["W_DOCUMENT_NO_FACE"])
    #expect(try Flaw.warnings(about: .document, [look(), look(face())]) == [])
    #expect(try Flaw.warnings(about: .document, [look(with: ["faces": JSON.null])]) == [])
  }
}
