import Basics
import Crypto
import JSON

/// Who did a thing. A member of staff is the only person whom the log names.
package enum Actor: Sendable, Equatable, CustomStringConvertible {
  case customer
  case system
  case caller(role: String)
  case staff(subject: String)

  package var description: String {
    switch self {
    case .customer: "customer"
    case .system: "system"
    case .caller(let role): role
    case .staff(let subject): "staff:\(subject)"
    }
  }
}

/// An entry that has no place in the log yet. `data` must hold nothing personal.
package struct EntryDraft: Sendable {
  package let type: String
  package let session: String?
  /// Everything after the time, written beforehand so that the one writer has little left to do.
  private let tail: Bytes

  /// `previous` and `state` are for an entry that changes a session.
  package init(
    type: String, actor: Actor, session: String? = nil, previous: Int? = nil, state: Digest? = nil, data: JSON
  ) {
    (self.type, self.session) = (type, session)
    let fields: JSON = [
      "type": type, "actor": actor.description, "session": session, "prev": previous, "state": state?.hex,
      "data": data,
    ]
    tail = fields.bytes
  }

  /// `time` is a `Timestamp` as text, which a batch writes once for all its entries.
  package func line(index: Int, time: String) -> Bytes {
    "{\"index\":\(index),\"time\":\"\(time)\",".bytes + tail.dropFirst()
  }
}

/// An entry as it is read back.
package struct Entry: Sendable {
  package let index: Int
  package let time: Timestamp
  package let type: String
  package let actor: String
  package let session: String?
  package let previous: Int?
  package let state: Digest?
  package let data: JSON

  package init?(line: ArraySlice<UInt8>) {
    guard let json = try? JSON(parsing: line), let index = json["index"].integer,
      let time = json["time"].string.flatMap(Timestamp.init), let type = json["type"].string,
      let actor = json["actor"].string
    else { return nil }
    (self.index, self.time, self.type, self.actor) = (index, time, type, actor)
    (session, previous, data) = (json["session"].string, json["prev"].integer, json["data"])
    state = json["state"].string.flatMap(Digest.init(hex:))
  }

  /// The index that a line opens with, read without parsing the rest: a verifier does this a million times.
  package static func index(of line: ArraySlice<UInt8>) -> Int? {
    guard line.starts(with: opening) else { return nil }
    return line.dropFirst(opening.count).prefix(while: \.isDigit).decimalValue
  }

  private static let opening = "{\"index\":".bytes
}
