import Basics
import Checks
import Files
import JSON
import Onboarding
import PictureWorker
import Wording

/// One case of `calibrate cards`: the pictures of a CIN, and what its holder would declare.
struct CardSample {
  enum Expectation: String, CaseIterable, JSONValue {
    case honest, flagged
  }

  let name: String
  let expected: Expectation
  /// The bank's own label, by which results are grouped.
  let kind: String?
  private let identity: Identity
  private let sides: [Path]
  private let selfie: Path?

  init(in folder: Path) throws {
    let names = try folder.children().sorted()
    func picture(_ stem: String) -> Path? { names.first { $0.hasPrefix("\(stem).") }.map { folder / $0 } }
    guard let front = picture("front") else { throw Failure("\(folder) has no front.*") }
    name = folder.name
    sides = [front, picture("back")].compactMap(\.self)
    selfie = picture("selfie")

    let file = folder / "declared.json"
    let text = try file.read()
    do {
      var declared = try JSON(parsing: text)
      if declared["document_type"].isNull { declared["document_type"] = DocumentType.cin.json }
      if declared["nationality"].isNull { declared["nationality"] = "TN".json }
      let form = Form(declared)
      expected = form.optional("expected") { try $0.asChoice(Expectation.self) } ?? .honest
      kind = form.optional("kind") { try $0.asString() }
      let content = DeclaredIdentity.content(of: form, minimumAge: 0, today: CalendarDate(inUTC: .now))
      try form.check(refusingUnknownFields: true)
      identity = try Identity(content)
    } catch let refusal as Refusal {
      throw Failure("\(file) is no declared identity: \(refusal.detail(in: .english))")
    } catch {
      throw Failure("\(file) is no declared identity: \(error)")
    }
    guard identity.documentType == .cin else { throw Failure("\(file) declares another document than a CIN") }
  }

  /// Applies the rules that a submission meets.
  func run(by reader: CardReader) async throws -> CardTrial {
    var pictures: [PictureResult] = []
    for side in sides { pictures.append(try await reader.measure(side, as: .side(after: pictures))) }
    let face = if let selfie { try await reader.measure(selfie, as: .selfie) } else { PictureResult?.none }
    return CardTrial(
      sample: self, card: CardCheck.judge(identity, pictures, distinctFiles: sides.count),
      picture: DocumentPictureCheck.judge(pictures, selfie: face),
      signs: TamperingSign.all(on: pictures, selfie: face))
  }
}

/// What the checks made of a sample.
struct CardTrial: JSONValue {
  let sample: CardSample
  let card: CheckOutcome
  let picture: CheckOutcome
  let signs: [TamperingSign]

  /// It would go to a person, whatever the bank's policy.
  var isFlagged: Bool { card.result != .pass || picture.result != .pass }

  /// It holds no name or number, so that a report can be passed on.
  var json: JSON {
    let agreements = (card.details["fields"].array ?? []).filter { !$0["agreement"].isNull }
      .map { JSON.Member($0["field"].string ?? "", $0["agreement"]) }
    return .withNulls([
      "name": sample.name, "expected": sample.expected, "kind": sample.kind,
      "card": ["result": card.result, "code": card.cause, "fields": JSON.object(agreements)] as JSON,
      "document_picture": ["result": picture.result, "code": picture.cause, "signs": signs] as JSON,
    ])
  }
}
