import Basics
import Testing

@testable import Postgres

struct SQLTests {
  @Test func valuesNeverEnterTheText() {
    let name = "'; DROP TABLE t; --"
    let statement: SQL = "SELECT 1 FROM t WHERE name = \(name) AND age > \(18)"
    #expect(statement.text == "SELECT 1 FROM t WHERE name = $1 AND age > $2")
    #expect(statement.parameters.map(\.value) == [name.bytes, [0, 0, 0, 0, 0, 0, 0, 18]])
  }

  @Test func nestedPartsAreNumberedInOrder() {
    let conditions = SQL.each(["b = \(2)", nil, "c = \(3)"])
    let statement: SQL = "WHERE a = \(1)\(conditions) LIMIT \(4)"
    #expect(statement.text == "WHERE a = $1 AND b = $2 AND c = $3 LIMIT $4")
    #expect(statement.withLiterals == "WHERE a = 1 AND b = 2 AND c = 3 LIMIT 4")
  }

  @Test func aColumnOfOneRowNeedsNoArray() {
    #expect(("SELECT \(column: [1])" as SQL).text == "SELECT $1")
    #expect(("SELECT \(column: [1, 2])" as SQL).text == "SELECT unnest($1)")
  }

  @Test func anArrayMarksItsNulls() {
    let values: [String?] = ["ab", nil]
    let statement: SQL = "\(array: values)"
    #expect(statement.parameters[0].value?.dropFirst(20).hex == "000000026162ffffffff")
  }

  @Test func scriptsAreQuotedInASCII() {
    let statement: SQL = "\("l'é\n"), \(nil as Int?), \([0xAB] as Bytes)"
    #expect(statement.withLiterals == #"E'l\U00000027\U000000e9\n', NULL, decode('ab', 'hex')"#)
    #expect(SQL.quoted(name: #"a"b"#) == #""a""b""#)
  }

  @Test func aValueOfAnotherTypeIsNotRead() {
    #expect(Bytes([0xFF, 0xFF, 0xFF, 0xFE]).withUnsafeBytes { Int(sql: $0) } == -2)
    #expect(Bytes([1, 2, 3]).withUnsafeBytes { Int(sql: $0) } == nil)
    #expect(Int(sql: nil) == nil && Int?(sql: nil) == .some(nil))
  }

  @Test func eachHostHasItsOwnOptions() throws {
    let hosts = try #require(DatabaseAddress("postgresql://u@one:1,two:2/db?client_encoding=LATIN1")).hosts
    #expect(hosts.map { [$0["host"], $0["port"]] } == [["one", "1"], ["two", "2"]])
    #expect(hosts.allSatisfy { $0["client_encoding"] == "UTF8" && $0["gssencmode"] == "disable" })
    #expect(DatabaseAddress("not an address") == nil)
  }

  @Test(arguments: [("23505", false), ("25006", true), ("57P01", true), ("08006", true), (nil, true)])
  func onlyAFailingServerCostsTheConnection(state: String?, breaks: Bool) {
    #expect(DatabaseError("", state: state).breaksConnection == breaks)
  }
}
