import Basics

/// A statement in which every interpolated value becomes a bound parameter, so injection cannot be written.
@usableFromInline package struct SQL: Sendable, ExpressibleByStringInterpolation, StringInterpolationProtocol
{
  struct Parameter {
    let type: UInt32
    let value: Bytes?
    /// How many bytes of the words come before it.
    fileprivate var place: Int
  }

  /// The text, with the parameters left out.
  private var words = Bytes()
  private(set) var parameters: [Parameter] = []

  @usableFromInline package init(literalCapacity: Int, interpolationCount: Int) {
    words.reserveCapacity(literalCapacity + 8 * interpolationCount)
    parameters.reserveCapacity(interpolationCount)
  }

  @usableFromInline package init(stringLiteral text: String) { words = text.bytes }
  @usableFromInline package init(stringInterpolation: SQL) { self = stringInterpolation }

  @usableFromInline package mutating func appendLiteral(_ literal: String) { words.append(text: literal) }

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
    for var parameter in part.parameters {
      parameter.place += words.count
      parameters.append(parameter)
    }
    words += part.words
  }

  /// Joins the conditions that are not nil, each after `AND`.
  package static func each(_ conditions: [SQL?]) -> SQL {
    conditions.compactMap { $0 }.reduce("") { "\($0) AND \($1)" }
  }

  @usableFromInline mutating func bind(_ value: Bytes?, as type: UInt32) {
    parameters.append(Parameter(type: type, value: value, place: words.count))
  }

  var text: String { filled { "$" + String($0 + 1) } }

  /// The statement with its values written out, for a script that a DBA runs by hand.
  package var withLiterals: String { filled { Self.literal(parameters[$0]) } }

  /// `spelling` gives what stands for the parameter at each position.
  private func filled(with spelling: (Int) -> String) -> String {
    var text = Bytes()
    text.reserveCapacity(words.count + 4 * parameters.count)
    var done = 0
    for position in parameters.indices {
      text += words[done..<parameters[position].place]
      text.append(text: spelling(position))
      done = parameters[position].place
    }
    text += words[done...]
    return text.text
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
