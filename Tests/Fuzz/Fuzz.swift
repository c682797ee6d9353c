import AuditLog
import Basics
import JSON
import Onboarding
import Tokens

@testable import HTTP

/// libFuzzer's entry point. The first byte picks a parser, and the rest is its input. None may crash or hang.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafePointer<UInt8>, _ count: Int) -> CInt {
  guard count > 0 else { return 0 }
  let input = Bytes(UnsafeBufferPointer(start: start + 1, count: count - 1))
  switch start[0] % 5 {
  case 0: readRequests(input)
  case 1: probe(input)
  case 2: readBody(input)
  case 3: readProofs(input)
  default: readText(input)
  }
  return 0
}

private let now = Timestamp(seconds: 1_800_000_000)

private func readRequests(_ input: Bytes) {
  let parser = Parser()
  var unread = input.indices
  while !unread.isEmpty {
    do {
      guard case .head(let head) = try parser.feed(input, &unread) else { continue }
      _ = (head.query("status"), head.headers["x-vitakyc-sdk"].flatMap(SDKRelease.init))
    } catch {
      return
    }
  }
}

private func probe(_ input: Bytes) {
  var probe = MediaProbe(megapixels: 110)
  for piece in [input.prefix(input.count / 3), input.dropFirst(input.count / 3)] { try? probe.add(piece) }
  _ = try? probe.finish()
}

private func readBody(_ input: Bytes) {
  guard let json = try? JSON(parsing: input) else { return }
  precondition((try? JSON(parsing: json.bytes)) == json, "what we write must read back the same")
  for step in StepName.allCases { _ = try? StepInput(step, Form(json), policy: Policy(), at: now) }
  _ = (try? Greeting(Form(json)), try? SDKEvent.read(Form(json), limit: 100, at: now))
  _ = (try? KeySet(text: input.text), try? Receipt(json))
}

private func readProofs(_ input: Bytes) {
  _ = (Checkpoint(input), Rotation(input.text), VerifierKey(input.text))
  _ = (Entry(line: input[...]), Entry.index(of: input[...]))
}

private func readText(_ input: Bytes) {
  let text = input.text
  _ = (String(savedFile: input), Timestamp(text), CalendarDate(text), Base64.decodeAnySpelling(text))
  _ = (
    try? TypedText.phone(text), try? TypedText.documentNumber(text, of: .passport), TypedText.comparable(text)
  )
  guard let keys = try? KeySet(text: "[]") else { return }
  _ = try? SignedToken.payload(of: input, signedBy: keys, allowing: Algorithm.allCases)
}
