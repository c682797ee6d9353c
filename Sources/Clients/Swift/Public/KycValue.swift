/// A JSON value, in a step's body or an event's payload.
public enum KycValue: Sendable, Hashable {
  case string(String)
  case number(Double)
  case bool(Bool)
  case array([KycValue])
  case object([String: KycValue])
  case null
}

extension KycValue: ExpressibleByStringInterpolation, ExpressibleByBooleanLiteral {
  public init(stringLiteral value: String) { self = .string(value) }
  public init(booleanLiteral value: Bool) { self = .bool(value) }
}

extension KycValue: Codable {
  public init(from decoder: any Decoder) throws {
    let value = try decoder.singleValueContainer()
    if value.decodeNil() {
      self = .null
    } else if let string = try? value.decode(String.self) {
      self = .string(string)
    } else if let bool = try? value.decode(Bool.self) {
      self = .bool(bool)
    } else if let number = try? value.decode(Double.self) {
      self = .number(number)
    } else if let array = try? value.decode([KycValue].self) {
      self = .array(array)
    } else {
      self = .object(try value.decode([String: KycValue].self))
    }
  }

  public func encode(to encoder: any Encoder) throws {
    var value = encoder.singleValueContainer()
    switch self {
    case .string(let string): try value.encode(string)
    case .number(let number): try value.encode(number)
    case .bool(let bool): try value.encode(bool)
    case .array(let array): try value.encode(array)
    case .object(let object): try value.encode(object)
    case .null: try value.encodeNil()
    }
  }
}

typealias Fields = [String: KycValue]

extension KycValue {
  init(_ string: String?) { self = string.map { .string($0) } ?? .null }
  init(_ number: Int?) { self = number.map { .number(Double($0)) } ?? .null }
}

extension Fields {
  var withoutNulls: Fields { filter { $0.value != .null } }
}
