import Basics
import Crypto
import JSON

enum Samples {
  static let pdf = "%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n".bytes

  /// Rows of a sanctions list, and an identity that matches the second in another spelling.
  static let stranger = "Salma Bent Hédi Imaginari;1979"
  static let listedPerson = "Mohamed Ben Ali Fictivi;12/03/1984"
  static let listedIdentity: JSON = [
    "given_name": "Muhammad", "family_name": "Fictivi", "birth_date": "1984-03-12",
  ]

  /// A PNG's header, then noise that is new each time. The daemon reads no further than the header.
  static func png(size: Int = 2000, side: UInt32 = 48) -> Bytes {
    var bytes: Bytes = [0x89] + "PNG\r\n\u{1A}\n\0\0\0\rIHDR".bytes
    bytes.append(bigEndian: side)
    bytes.append(bigEndian: side)
    return bytes + randomBytes(size - bytes.count)
  }

  static func event(_ name: String, _ payload: JSON = [:], at time: Timestamp = .now) -> JSON {
    ["id": randomBytes(8).hex, "name": name, "at": time, "payload": payload]
  }
}
