import Basics
import Crypto
import Keys
import Screening

/// A list's people as they are stored: in pieces, so that no statement is large or holds a loop for long.
package struct ListContent: Sendable {
  static let peoplePerPiece = 1000

  package let pieces: [Bytes]
  package let version: String
  /// The key is derived from the content, so two concurrent imports of one file write compatible pieces.
  package let key: SecretKey

  package init(_ people: [ListedPerson], keys: Keyring) {
    let pieces = stride(from: 0, to: people.count, by: Self.peoplePerPiece).map { start in
      var writer = PieceWriter()
      for person in people[start...].prefix(Self.peoplePerPiece) { writer.add(person) }
      return writer.bytes
    }
    self.init(pieces: pieces, keys: keys)
  }

  package init(pieces: [Bytes], keys: Keyring) {
    var hash = SHA256()
    for piece in pieces { hash.add(piece[...]) }
    let digest = hash.digest.bytes
    self.pieces = pieces
    version = keys.integrity.mac(Framed("list version").adding(digest)).hex
    key = keys.integrity.derive(Framed("list key").adding(digest))
  }

  /// Use this only once the content's version is verified, since the bytes are not checked again.
  package var people: [ListedPerson] {
    var people: [ListedPerson] = []
    people.reserveCapacity(pieces.count * Self.peoplePerPiece)
    for piece in pieces {
      var reader = PieceReader(rest: piece[...])
      while !reader.rest.isEmpty { people.append(reader.person()) }
    }
    return people
  }
}

/// Each person's bytes start with a format number, so that a later format can be told apart.
private struct PieceWriter {
  var bytes = Bytes()

  mutating func add(_ person: ListedPerson) {
    add(1)
    for texts in [
      [person.reference, person.remarks], person.names, person.weakAliases, person.documents,
      person.nationalities,
    ] {
      add(texts.count)
      for text in texts {
        add(text.utf8.count)
        bytes += text.utf8
      }
    }
    add(person.births.count)
    for date in person.births.flatMap({ [$0.lowerBound, $0.upperBound] }) {
      add(date.year * 10_000 + date.month * 100 + date.day)
    }
  }

  /// As a varint: seven bits to a byte, the lowest first.
  private mutating func add(_ number: Int) {
    bytes.append(UInt8(number & 0x7F) | (number > 0x7F ? 0x80 : 0))
    if number > 0x7F { add(number >> 7) }
  }
}

private struct PieceReader {
  var rest: ArraySlice<UInt8>

  mutating func person() -> ListedPerson {
    let layout = number()
    precondition(layout == 1, "a new layout needs a new schema version")
    let single = texts()
    var person = ListedPerson(reference: single[0], names: texts())
    person.weakAliases = texts()
    person.documents = texts()
    person.nationalities = texts()
    person.births = (0..<number()).map { _ in date()...date() }
    person.remarks = single[1]
    return person
  }

  private mutating func texts() -> [String] {
    (0..<number()).map { _ in
      let length = number()
      defer { rest.removeFirst(length) }
      return rest.prefix(length).text
    }
  }

  private mutating func date() -> CalendarDate {
    let digits = number()
    return CalendarDate(year: digits / 10_000, month: digits / 100 % 100, day: digits % 100)!
  }

  private mutating func number() -> Int {
    let byte = rest.removeFirst()
    return byte < 0x80 ? Int(byte) : Int(byte & 0x7F) | number() << 7
  }
}
