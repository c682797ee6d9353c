import Basics
import Crypto
import JSON

/// An invented customer, with a new session and a new `sub` on each tour.
struct Specimen {
  let session = "ksn_\(randomBytes(8).hex)"
  let subject = "user:\(randomBytes(6).hex)"
  let identity: JSON
  let front: Bytes
  private var name = "tour"
  /// The drawn pictures by name; empty for a specimen that uses grey tiles.
  private let drawings: [String: Bytes]

  var isDrawn: Bool { !drawings.isEmpty }
  var back: Bytes { drawings["\(name)-back.jpg"] ?? GreyTiles.picture() }

  /// A specimen with random details, who matches no earlier one.
  init() {
    let birthDate = CalendarDate(inUTC: Timestamp(seconds: 0) + .days(Int.random(in: 0..<12_000)))
    identity = [
      "given_name": "Essai", "family_name": "Spécimen", "birth_date": birthDate.description,
      "nationality": "TN",
      "document_type": "cin", "document_number": Int.random(in: 0..<10_000_000).padded(to: 8),
    ]
    front = GreyTiles.picture()
    drawings = [:]
  }

  /// A specimen with a drawn face. It can apply only once: a second time, the checks see a duplicate and a
  /// replay.
  init(_ name: String = "tour", drawnIn files: [String: Bytes]) throws {
    let people = try JSON(parsing: files["tour.json"] ?? []).array ?? []
    guard let facts = people.first(where: { $0["name"].string == name }),
      let front = files["\(name)-front.jpg"]
    else { throw Failure("a customer of the tour was left out of this program") }
    identity = facts["identity"]
    self.name = name
    self.front = front
    drawings = files
  }

  /// The selfie, or a pose of a liveness challenge.
  func face(_ pose: String) -> Bytes { drawings["\(name)-\(pose).jpg"].map(distinct) ?? GreyTiles.picture() }
}

/// Some drawings serve several times, so each use gets a comment that makes it a file of its own.
func distinct(_ jpeg: Bytes) -> Bytes {
  let header = 4 + jpeg[4..<6].bigEndianValue
  let comment = [0xFF, 0xFE, 0, 18] + randomBytes(8).hex.bytes
  return Bytes(jpeg[..<header]) + comment + jpeg[header...]
}
