// JSON. `JSON` is the value, parsed by Boost.JSON and written with its members in order. `Form` validates an
// object field by field, and `JSON.Census` estimates the cost of a text before it is parsed.
import Basics

/// A JSON value. An object keeps its members in order, so the same value always gives the same bytes.
@usableFromInline package enum JSON: Sendable, Equatable {
  case null
  case bool(Bool)
  case integer(Int)
  case real(Double)
  case string(String)
  case array([JSON])
  case object([Member])
  /// A value that is already text, for a reply. Nothing can be read from it. See `written`.
  case text(Bytes)

  @usableFromInline package struct Member: Sendable, Equatable {
    package let name: String
    package var value: JSON

    package init(_ name: String, _ value: JSON) {
      self.name = name
      self.value = value
    }
  }

  /// A member of an object; `null` where there is none. Setting `null` removes it.
  package subscript(name: String) -> JSON {
    get {
      guard case .object(let members) = self else { return .null }
      for position in members.indices where members[position].name.isExactly(name) {
        return members[position].value
      }
      return .null
    }
    set {
      var members = exchange(&self, with: .null).members ?? []
      if newValue.isNull {
        members.removeAll { $0.name.isExactly(name) }
      } else if let position = members.firstIndex(where: { $0.name.isExactly(name) }) {
        members[position].value = newValue
      } else {
        members.append(Member(name, newValue))
      }
      self = .object(members)
    }
  }

  package var isNull: Bool { if case .null = self { true } else { false } }
  package var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
  package var integer: Int? { if case .integer(let value) = self { value } else { nil } }
  package var string: String? { if case .string(let value) = self { value } else { nil } }
  package var array: [JSON]? { if case .array(let value) = self { value } else { nil } }
  package var members: [Member]? { if case .object(let value) = self { value } else { nil } }
  package var number: Double? { if case .real(let value) = self { value } else { integer.map(Double.init) } }

  /// An array's strings, or a lone string as a list of one: issuers write a claim either way.
  package var strings: [String] { (array ?? [self]).compactMap(\.string) }

  /// An object that keeps its `null` members.
  package static func withNulls(_ members: KeyValuePairs<String, any JSONValue>) -> JSON {
    .object(members.map { Member($0, $1.json) })
  }
}

extension JSON {
  /// The members of both objects, nulls included.
  package static func + (left: JSON, right: JSON) -> JSON {
    .object((left.members ?? []) + (right.members ?? []))
  }
}

/// Objects are written as literals, such as `["id": id, "reason": reason]`. A nil member is left out.
extension JSON: ExpressibleByDictionaryLiteral {
  @usableFromInline package init(dictionaryLiteral members: (String, any JSONValue)...) {
    var kept: [Member] = []
    kept.reserveCapacity(members.count)
    for (name, value) in members {
      let value = value.json
      if !value.isNull { kept.append(Member(name, value)) }
    }
    self = .object(kept)
  }

  /// Like the literal, but twice as fast, since it boxes no value. For the few objects that every request
  /// makes.
  package init(members: KeyValuePairs<String, JSON>) {
    var kept: [Member] = []
    kept.reserveCapacity(members.count)
    for (name, value) in members where !value.isNull { kept.append(Member(name, value)) }
    self = .object(kept)
  }
}

@usableFromInline package protocol JSONValue {
  var json: JSON { get }
}

extension JSON: JSONValue {
  @inlinable package var json: JSON { self }
}

extension Bool: JSONValue {
  @inlinable package var json: JSON { .bool(self) }
}

extension Int: JSONValue {
  @inlinable package var json: JSON { .integer(self) }
}

extension Double: JSONValue {
  @inlinable package var json: JSON { isFinite ? .real(self) : .null }
}

extension String: JSONValue {
  @inlinable package var json: JSON { .string(self) }
}

extension Timestamp: JSONValue {
  package var json: JSON { .string(description) }
}

extension Optional: JSONValue where Wrapped: JSONValue {
  @inlinable package var json: JSON { self?.json ?? .null }
}

extension Array: JSONValue where Element: JSONValue {
  // In generic code a key path is built anew at each use, which costs more than writing a whole reply.
  @inlinable package var json: JSON { .array(map { $0.json }) }
}

extension JSONValue where Self: RawRepresentable<String> {
  package var json: JSON { .string(rawValue) }
}
