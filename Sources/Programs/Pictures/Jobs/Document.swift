import CardReading
import Imaging
import JSON
import MRZReading

/// The identity document that a picture shows, if any.
struct Document {
  private static let passportLineLength = 44

  private var card: Card?
  private(set) var mrz: MRZReading?
  /// Where a document of any kind may lie, the likeliest first.
  private var outlines: [Outline] = []

  /// Each search is made only if the cheaper ones before it found nothing.
  init(in picture: Picture, grey: Grey, cards: CardReader?, readsMRZ: Bool) {
    var search = cards?.search(picture, grey: grey)
    outlines = search?.outlines ?? []
    card = search?.glance()
    guard card == nil else { return }
    if readsMRZ { mrz = MRZReading.read(grey) }
    if mrz?.lines.isEmpty != false { card = search?.finish() }
  }

  /// A recognised card tells where its portrait is, which saves the search, and ignores a face beside the card.
  var facePlace: FacePlace {
    guard let card else { return .anywhere }
    return card.portraitCorners.map(FacePlace.portrait) ?? .nowhere
  }

  /// The `document`, `card` and `tampering` of an answer.
  func json(in picture: Picture) -> JSON {
    let size = Point(Double(picture.width), Double(picture.height))
    let corners = outline?.corners.map { [($0.x / size.x).millionths, ($0.y / size.y).millionths] }
    return .withNulls([
      "document": JSON.withNulls(["kind": kind, "corners": corners]), "card": card,
      "tampering": card.map { Tampering($0, in: picture) },
    ])
  }

  private var kind: String? {
    switch card?.side {
    case .front: "cin_front"
    case .back: "cin_back"
    case nil: isPassport ? "passport" : nil
    }
  }

  /// A visa's lines may be as long, and start with V.
  private var isPassport: Bool {
    mrz?.lines.first.map { $0.count == Self.passportLineLength && !$0.hasPrefix("V") } == true
  }

  /// A passport's page is the likeliest outline that its MRZ spans.
  private var outline: Outline? {
    guard card == nil, isPassport, let ends = mrz?.ends else { return card?.outline }
    let line = ends[1] - ends[0]
    let around = outlines.map { $0.reading(along: line) }.filter { ends.allSatisfy($0.contains) }
    return around.first {
      ($0.corners[1] - $0.corners[0]).dot(line) / line.dot(line) > 1 && $0.width < 1.4 * line.length
    }
  }
}
