import Basics
import Testing

@testable import HTTP

struct ParserTests {
  /// Each whole message as one line.
  private func messages(in pieces: [ArraySlice<UInt8>]) throws -> [String] {
    let parser = Parser()
    var messages = [String]()
    var opening = ""
    var body = Bytes()
    for piece in pieces.map(Bytes.init) {
      var unread = piece.indices
      while let event = try parser.feed(piece, &unread) {
        switch event {
        case .head(let head):
          let fields = head.headers.fields.map { "\($0.name)=\($0.value)" }.joined(separator: ";")
          opening = "\(head.method) \(head.path) ?\(head.rawQuery) [\(fields)]"
          body = []
        case .body(let range): body += piece[range]
        case .end: messages.append("\(opening) \(body.text)")
        }
      }
    }
    return messages
  }

  private func head(_ text: String) throws -> Head {
    var unread = text.bytes.indices
    guard case .head(let head) = try Parser().feed(text.bytes, &unread) else { throw Failure("no head") }
    return head
  }

  @Test func pipelinedRequestsSplitAtEveryByte() throws {
    let stream = [
      "GET /a?x=1 HTTP/1.1\r\nHost: h\r\nX-Empty:\r\nX-Padded: \t v \t\r\n\r\n",
      "PUT https://host/b HTTP/1.1\r\nContent-Length: 6\r\n\r\nhéllo",
      "PATCH /c HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nab\r\n1\r\nc\r\n0\r\nTrailer: t\r\n\r\n",
      "\r\nPOST /d HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 1\r\n\r\nz",
      "HEAD /e HTTP/1.0\r\n\r\n",
    ].joined().bytes
    let expected = [
      "GET /a ?x=1 [host=h;x-empty=;x-padded=v] ", "PUT /b ? [content-length=6] héllo",
      "PATCH /c ? [transfer-encoding=chunked] abc",
      "POST /d ? [connection=Upgrade;upgrade=h2c;content-length=1] z",
      "HEAD /e ? [] ",
    ]
    for cut in stream.indices {
      #expect(try messages(in: [stream[..<cut], stream[cut...]]) == expected, "cut at \(cut)")
    }
    #expect(try messages(in: stream.map { [$0] }) == expected)
  }

  @Test(arguments: [
    "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", "Content-Length: -1\r\n\r\n",
    "Content-Length: 1 1\r\n\r\n",
    "Content-Length: 99999999999999999999\r\n\r\n", "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
    "Transfer-Encoding: chunked\r\n\r\nFFFFFFFFFFFFFFFFF\r\n", "Transfer-Encoding: chunked\r\n\r\nxyz\r\n",
    "No colon\r\n\r\n", ": no name\r\n\r\n", "Content-Length : 1\r\n\r\na", "A b: c\r\n\r\n",
    "X:\rxContent-Length: 0\r\n\r\n", "X:\rTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", "A: b\r\n\rX",
    "A: b\nContent-Length: 0\r\n\r\n", "Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n",
    "Transfer-Encoding: chunked\r\n\r\n1\r\naXX0\r\n\r\n",
    "Transfer-Encoding: chunked\r\n\r\n1\rXa\r\n0\r\n\r\n",
    "Transfer-Encoding: chunked\r\n\r\n1;a\nb\r\na\r\n0\r\n\r\n",
  ])
  func ambiguousRequestIsRefusedWhereverItIsCut(rest: String) {
    let request = "POST / HTTP/1.1\r\n\(rest)".bytes
    let taken = request.indices.filter { (try? messages(in: [request[..<$0], request[$0...]])) != nil }
    #expect(taken == [])
  }

  @Test(arguments: ["1;", "0\r\nTrailer: "])
  func endlessChunkExtensionOrTrailerIsRefused(opening: String) {
    let start = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n\(opening)".bytes[...]
    let filler = Array(repeating: Bytes(repeating: 0x61, count: 16 << 10)[...], count: 65)
    #expect(throws: MessageError.headersTooLarge) { try messages(in: [start] + filler) }
  }

  @Test func upgradeWithoutBodyStaysHTTP() throws {
    let stream = "GET /a HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\nGET /b HTTP/1.1\r\n\r\n"
    #expect(try messages(in: [stream.bytes[...]]).last == "GET /b ? [] ")
  }

  @Test func replyToHeadHasNoBody() throws {
    let parser = Parser(reading: .responses)
    parser.expectsNoBody = true
    let reply = "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n".bytes
    var unread = reply.indices
    guard case .head(let head) = try parser.feed(reply, &unread), case .end = try parser.feed(reply, &unread)
    else { throw Failure("the reply did not end") }
    #expect(head.status == 200 && head.contentLength == 5)
  }

  /// Checks go by the path's prefix and routes by its segments, so the two must never disagree.
  @Test(arguments: [
    "/kyc/v1/config", "//kyc/v1/config", "/kyc//v1///config?a=//", "https://h//kyc/v1/config",
  ])
  func pathHasOneSpelling(target: String) throws {
    #expect(try head("GET \(target) HTTP/1.1\r\n\r\n").path == "/kyc/v1/config")
  }

  @Test func lengthAndKeepAliveFollowTheHead() throws {
    let heads = try [
      "1.1", "1.0", "1.1\r\nConnection: close\r\nContent-Length: 10000000000000000000",
      "1.0\r\nConnection: keep-alive", "1.1\r\nTransfer-Encoding: chunked",
    ].map { try head("POST / HTTP/\($0)\r\n\r\n") }
    #expect(heads.map(\.keepsAlive) == [true, false, false, true, true])
    #expect(heads.map(\.contentLength) == [0, 0, .max, 0, nil])
  }

  @Test func queryIsUnescapedAndRepeatedFieldsAreJoined() throws {
    let head = try head("GET /?a=%C3%A9+x&flag&b=%zz%4&a=2 HTTP/1.1\r\nX-A: 1\r\nx-a: 2\r\n\r\n")
    #expect(["a", "flag", "b", "c"].map(head.query) == ["é x", "", "%zz%4", nil])
    #expect(head.headers["x-a"] == "1, 2")
  }

  @Test func valueCannotStartAnotherField() {
    var output = Bytes()
    (["Location": "/a\r\nSet-Cookie: x"] as Headers).write(to: &output)
    #expect(output.text == "Location: /aSet-Cookie: x\r\n")
  }
}
