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
    let fields = JSON(members: [
      "type": type.json, "actor": actor.description.json, "session": session.json, "prev": previous.json,
      "state": (state?.hex).json, "data": data,
    ])
    tail = fields.bytes
  }

  /// `time` is a `Timestamp` as text, which a batch writes once for all its entries.
  package func line(index: Int, time: String) -> Bytes {
    var line = Bytes()
    line.reserveCapacity(64 + tail.count)
    for piece in ["{\"index\":", String(index), ",\"time\":\"", time, "\","] { line.append(text: piece) }
    return line + tail.dropFirst()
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
    let (line, opening) = (line.span, opening.span)
    for position in opening.indices where position >= line.count || line[position] != opening[position] {
      return nil
    }
    var (index, digits) = (0, 0)
    while opening.count + digits < line.count, case let byte = line[opening.count + digits], byte.isDigit {
      guard digits < 18 else { return nil }
      (index, digits) = (index * 10 + Int(byte - 0x30), digits + 1)
    }
    return digits == 0 ? nil : index
  }

  private static let opening = "{\"index\":".bytes
}
