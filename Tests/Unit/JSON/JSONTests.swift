import Basics
import JSON
import Testing

struct JSONTests {
  @Test(arguments: [
    ("", "empty"), (#"{"Amel": 1, "Amel": 2}"#, "repeated"), (#"{"Amel": 1,}"#, "syntax"),
    (#"{"Amel": 1} x"#, "follows"), (#"["Amel\u0000"]"#, "NUL"), (#"{"Amel\u0000": 1}"#, "NUL"),
    (#"["Amel\ud800"]"#, "syntax"), (#"["Amel""#, "too soon"), ("[1e999]", "too large"), ("[NaN]", "syntax"),
    ("[01]", "syntax"), ("[1e99999999999]", "too large"),
  ])
  func strictParsingSaysWhyWithoutQuoting(text: String, cause: String) {
    let error = #expect(throws: JSON.SyntaxError.self) { try parsed(text) }
    #expect(error?.description.contains(cause) == true && error?.description.contains("Amel") == false)
  }

  @Test(arguments: [[0xE9], [0xC0, 0x80], [0xED, 0xA0, 0x80], [0xF4, 0x90, 0x80, 0x80]] as [Bytes])
  func onlyUTF8IsRead(bytes: Bytes) {
    let error = #expect(throws: JSON.SyntaxError.self) { try JSON(parsing: [0x22] + bytes + [0x22]) }
    #expect(error?.description == "it is not UTF-8 at line 1, column 2")
  }

  @Test(arguments: [
    ("{\n  \"é\": 1\n  \"b\": 2}", "line 3, column 3"), ("{\"é\": x}", "line 1, column 7"),
    ("{\"a\": \"open,\n\"b\": 1}", "line 1, column 13"), ("{\"a\": 1,\n\"a\": 2,\n\"b\": 3}", "line 2"),
  ])
  func faultIsPlacedAsAnEditorCounts(text: String, place: String) {
    #expect(#expect(throws: JSON.SyntaxError.self) { try parsed(text) }?.description.contains(place) == true)
  }

  @Test(arguments: [1, 63, 64, 65, 1000])
  func repeatedKeyIsFoundInAnObjectOfAnySize(count: Int) throws {
    let members = (0..<count).map { #""k\#($0)": {"k0": 1, "new": 2}"# }.joined(separator: ",")
    #expect(try parsed(#"{\#(members), "new": 1}"#).members?.count == count + 1)
    for key in ["k0", #"\u006b0"#, "k\(count - 1)"] {
      #expect(throws: JSON.SyntaxError.self) { try parsed(#"{\#(members), "\#(key)": 1}"#) }
    }
  }

  @Test func keysThatOnlyLookAlikeAreDistinct() throws {
    #expect(try parsed(#"{"\u00e9": 1, "e\u0301": 2, "": 3}"#).members?.count == 3)
  }

  @Test func longTextWithEscapesIsReadWhole() throws {
    let written = #"é\n\ud83d\ude00"#.repeated(5000)
    let text = "é\n😀".repeated(5000)
    #expect(try parsed(#"{"\#(written)": ["\#(written)", ""]}"#) == .object([.init(text, [text, ""].json)]))
  }

  @Test func realKeepsEveryDigit() throws {
    var random = Seeded(15)
    let reals = (0..<500).map { _ in Double(bitPattern: random.next()) }.filter(\.isFinite)
    for real in reals + [-0.5, 0.1, .leastNonzeroMagnitude, .greatestFiniteMagnitude] {
      #expect(try parsed("\(real)").number == real && parsed("[\(real), 1]").array?[0].number == real)
    }
  }

  @Test func rawNULIsRefusedAnywhere() {
    #expect(["{}\0", "\0{}", "[1\0]", "[true\0]", "1\0", "\"\0\""].compactMap { try? parsed($0) } == [])
  }

  @Test func depthIsLimited() throws {
    func nested(_ depth: Int) throws -> JSON { try parsed("[".repeated(depth) + "]".repeated(depth)) }
    #expect(try nested(32).array?.count == 1)
    for depth in [33, 100_000] {
      #expect(#expect(throws: JSON.SyntaxError.self) { try nested(depth) }?.isTooDeep == true)
    }
  }

  @Test func numberIsWholeOnlyWhileItIsExact() throws {
    let numbers = try parsed(
      "[1, 1.0, 1e2, -0, 9007199254740991, 9007199254740993, 99999999999999999999, 0.5]")
    #expect(numbers.array?.map(\.integer) == [1, 1, 100, 0, 9_007_199_254_740_991, nil, nil, nil])
  }

  @Test func writingKeepsOrderAndEscapes() {
    let absent: Int? = nil
    var value: JSON = ["z": "\"\\\n\u{1}é", "a": [1, 2], "absent": absent, "nan": Double.nan, "gone": true]
    value["gone"] = .null
    #expect(value.bytes.text == #"{"z":"\"\\\n\u0001é","a":[1,2]}"#)
    #expect(JSON.withNulls(["a": absent, "b": [1], "c": [Int]()]).pretty.split(separator: "\n").count == 7)
  }

  private func value(_ random: inout Seeded, depth: Int) -> JSON {
    let alphabet = Array("a\"\\/\n\t\u{1F}\u{7F}éأ\u{2028}😀")
    switch random.number(in: 0..<(depth > 0 ? 7 : 5)) {
    case 0: return .null
    case 1: return .bool(random.number(in: 0..<2) == 0)
    case 2: return .integer(random.number(in: -(1 << 52)..<1 << 52))
    case 3: return .real(Double(random.number(in: -999..<999)) + 0.1)
    case 4: return .string(String(alphabet.shuffled(using: &random).prefix(random.number(in: 0..<6))))
    case 5: return .array((0..<random.number(in: 0..<4)).map { _ in value(&random, depth: depth - 1) })
    default:
      return .object(
        (0..<4).shuffled(using: &random).map { .init("k\($0)", value(&random, depth: depth - 1)) })
    }
  }

  @Test func whatIsWrittenIsReadBack() throws {
    var random = Seeded(14)
    for value in (0..<300).map({ _ in value(&random, depth: 4) }) {
      #expect(try JSON(parsing: value.bytes) == value && parsed(value.pretty) == value)
      #expect(!value.bytes.contains(.newline))
    }
  }
}

struct FormTests {
  @Test func everyProblemIsReportedWithItsPath() throws {
    let form = Form(try parsed(#"{"name": 1, "ok": "x", "none": null, "db": {"port": 0}, "tls": []}"#))
    let texts = ["name", "ok", "absent"].map { form.required($0) { try $0.asString() } }
    #expect(texts == [nil, "x", nil] && form.optional("none") { try $0.asBool() } == nil)
    #expect(form.section("db").required("port") { try $0.asInteger(in: 1...9) } == nil)
    #expect(form.section("tls").names == [] && form.section("unset").names == [])
    let problems = [
      "name must be text", "absent is required", "db.port must be a whole number from 1 to 9",
      "tls must be an object",
    ]
    #expect(form.problems.map { "\($0.field) \($0.reason)" } == problems && form.unknownFields == [])
  }

  @Test func unknownFieldGetsAdviceUnlessItLooksPersonal() throws {
    let form = Form(try parsed(#"{"lisen": 1, "zzzzzzzz": 1, "Ben Saïd": 1, "04815260": 1}"#))
    #expect(form.optional("listen") { $0 } == nil)
    #expect(form.unknownFields.map(\.field) == ["lisen", "zzzzzzzz", "?", "?"])
    let advice = ["is unknown; did you mean \"listen\"?", "is unknown; known here: listen"]
    #expect(form.unknownFields.prefix(2).map(\.reason) == advice)
  }

  @Test func unknownFieldsAreCapped() {
    #expect(Form(.object((0..<500).map { JSON.Member("k\($0)", .null) })).unknownFields.count == 20)
  }
}
