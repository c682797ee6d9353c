import Basics

/// A statement in which every interpolated value becomes a bound parameter, so injection cannot be written.
@usableFromInline package struct SQL: Sendable, ExpressibleByStringInterpolation, StringInterpolationProtocol
{
  struct Parameter {
    let type: UInt32
    let value: Bytes?
  }

  /// The text before, between and after the parameters.
  private var pieces = [""]
  private(set) var parameters: [Parameter] = []

  @usableFromInline package init(literalCapacity: Int, interpolationCount: Int) {
    pieces.reserveCapacity(interpolationCount + 1)
    parameters.reserveCapacity(interpolationCount)
  }

  @usableFromInline package init(stringLiteral text: String) { pieces = [text] }
  @usableFromInline package init(stringInterpolation: SQL) { self = stringInterpolation }

  @usableFromInline package mutating func appendLiteral(_ literal: String) {
    if pieces[pieces.count - 1].isEmpty {
      pieces[pieces.count - 1] = literal
    } else {
      pieces[pieces.count - 1] += literal
    }
  }

  @inlinable package mutating func appendInterpolation<Value: SQLValue>(_ value: Value?) {
    guard let value, !value.isNull else { return bind(nil, as: Value.sqlType.scalar) }
    var encoded = Bytes()
    value.encode(into: &encoded)
    bind(encoded, as: Value.sqlType.scalar)
  }

  /// A list, bound as one array. A list of bytes is `bytea`, hence the label.
  @inlinable package mutating func appendInterpolation<Value: SQLValue>(array values: [Value]) {
    var encoded = Bytes()
    encoded.reserveCapacity(20 + 40 * values.count)
    for word in [1, 1, Value.sqlType.scalar, UInt32(values.count), 1] { encoded.append(bigEndian: word) }
    for position in values.indices {
      encoded.append(bigEndian: Int32(-1))
      guard !values[position].isNull else { continue }
      let start = encoded.count
      values[position].encode(into: &encoded)
      let length = encoded.count - start
      for place in 0..<4 { encoded[start - 1 - place] = UInt8(truncatingIfNeeded: length >> (8 * place)) }
    }
    bind(encoded, as: Value.sqlType.array)
  }

  /// One column of `SELECT a, b, ...`, which gives a row for each value. PostgreSQL starts that faster than an
  /// `unnest` in `FROM`, and a lone row needs no array at all.
  @inlinable package mutating func appendInterpolation<Value: SQLValue>(column values: [Value]) {
    guard values.count != 1 else { return appendInterpolation(values[0]) }
    appendLiteral("unnest(")
    appendInterpolation(array: values)
    appendLiteral(")")
  }

  /// A part of a statement, with its own parameters.
  package mutating func appendInterpolation(_ part: SQL?) {
    guard let part else { return }
    appendLiteral(part.pieces[0])
    pieces += part.pieces.dropFirst()
    parameters += part.parameters
  }

  /// Joins the conditions that are not nil, each after `AND`.
  package static func each(_ conditions: [SQL?]) -> SQL {
    conditions.compactMap { $0 }.reduce("") { "\($0) AND \($1)" }
  }

  @usableFromInline mutating func bind(_ value: Bytes?, as type: UInt32) {
    parameters.append(Parameter(type: type, value: value))
    pieces.append("")
  }

  var text: String {
    var text = Bytes()
    text.reserveCapacity(pieces.reduce(0) { $0 + $1.utf8.count + 4 })
    for (number, piece) in pieces.enumerated() {
      if number > 0 { text.append(text: "$\(number)") }
      text.append(text: piece)
    }
    return text.text
  }

  /// The statement with its values written out, for a script that a DBA runs by hand.
  package var withLiterals: String {
    zip(parameters, pieces.dropFirst()).reduce(into: pieces[0]) { $0 += Self.literal($1.0) + $1.1 }
  }

  private static func literal(_ parameter: Parameter) -> String {
    guard let value = parameter.value else { return "NULL" }
    switch parameter.type {
    case String.sqlType.scalar: return quoted(text: value.text)
    case Int.sqlType.scalar: return String(value.bigEndianValue)
    case Bytes.sqlType.scalar: return "decode('\(value.hex)', 'hex')"
    case Timestamp.sqlType.scalar: return "'\(value.withUnsafeBytes(Timestamp.init(sql:))!)'"
    default: preconditionFailure("this type has no literal")
    }
  }

  /// Only ASCII, so that no encoding or line-end conversion on the way to the DBA can change it.
  private static func quoted(text: String) -> String {
    let escaped = text.unicodeScalars.map { scalar in
      (0x20...0x7E).contains(scalar.value) && scalar != "\\" && scalar != "'"
        ? String(scalar) : scalar == "\n" ? "\\n" : "\\U" + withUnsafeBytes(of: scalar.value.bigEndian, \.hex)
    }
    return "E'\(escaped.joined())'"
  }

  /// A role or a tablespace as a quoted name, for scripts: those cannot be parameters.
  package static func quoted(name: String) -> String { "\"" + name.replacing("\"", with: "\"\"") + "\"" }
}
