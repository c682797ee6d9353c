import Basics
import CBoostJSON
import Glibc

/// Makes a `JSON` value of the parser's events, and refuses what the grammar allows but we do not.
struct TreeBuilder {
  static let holdsNUL = "it holds a NUL character"
  /// Up to this many keys, comparing a new one with each is quicker than hashing it.
  private static let fewKeys = 64

  private struct OpenObject {
    /// Its position in `keys`.
    let firstKey: Int
    /// Empty while it has few keys.
    var index = Set<HashedBytes>()
  }

  private let isReceived: Bool
  /// The contents of every array and object that is still open, the innermost last.
  private var values: [JSON] = []
  private var keys: [String] = []
  private var objects: [OpenObject] = []
  /// Why `take` returned false.
  private(set) var refusal = ""

  init(isReceived: Bool) {
    self.isReceived = isReceived
    values.reserveCapacity(32)
    keys.reserveCapacity(32)
    objects.reserveCapacity(4)
  }

  /// Only once the text has been read to its end.
  var root: JSON { values[0] }

  mutating func take(_ event: JSONEvent, text: UnsafePointer<UInt8>?, number: Int) -> Bool {
    var bytes: UnsafeBufferPointer<UInt8> { UnsafeBufferPointer(start: text, count: number) }
    switch event {
    case .null: values.append(.null)
    case .true: values.append(.bool(true))
    case .false: values.append(.bool(false))
    case .integer: values.append(JSON(number: Double(number)))
    case .real:
      guard let real = Double(bytes.text), real.isFinite else { return refuse("a number is too large") }
      values.append(JSON(number: real))
    case .string:
      guard let string = string(of: bytes) else { return refuse(Self.holdsNUL) }
      values.append(.string(string))
    case .key:
      guard let key = string(of: bytes) else { return refuse(Self.holdsNUL) }
      guard isNew(key) else { return refuse("a key is repeated") }
      keys.append(key)
    case .objectStart: objects.append(OpenObject(firstKey: keys.count))
    case .objectEnd:
      let members = (0..<number).map { _ in JSON.Member(keys.removeLast(), values.removeLast()) }
      objects.removeLast()
      values.append(.object(members.flipped()))
    case .arrayEnd:
      let items = (0..<number).map { _ in values.removeLast() }
      values.append(.array(items.flipped()))
    }
    return true
  }

  private mutating func refuse(_ cause: String) -> Bool {
    refusal = cause
    return false
  }

  /// Nil if it holds a NUL, which an escape can write.
  private func string(of bytes: UnsafeBufferPointer<UInt8>) -> String? {
    guard bytes.isEmpty || memchr(bytes.baseAddress!, 0, bytes.count) == nil else { return nil }
    return isReceived ? bytes.text.streamSafe : bytes.text
  }

  private mutating func isNew(_ key: String) -> Bool {
    let innermost = objects.count - 1
    let earlier = objects[innermost].firstKey..<keys.count
    guard earlier.count >= Self.fewKeys else { return !earlier.contains { keys[$0].isExactly(key) } }
    if earlier.count == Self.fewKeys {
      objects[innermost].index = Set(keys[earlier].map { HashedBytes($0.bytes) })
    }
    return objects[innermost].index.insert(HashedBytes(key.bytes)).inserted
  }
}

extension Array {
  /// As `reversed`, but in place.
  fileprivate consuming func flipped() -> Self {
    reverse()
    return self
  }
}
