import Basics
import CHTTPParser

/// The only file that knows libhttp-parser, so that llhttp can take its place.
final class Parser {
  enum Event {
    case head(Head)
    /// Positions in the bytes that were fed.
    case body(Range<Int>)
    case end
  }

  private let state = UnsafeMutablePointer<http_parser>.allocate(capacity: 1)
  private var event: Event?
  private var inputOrigin: UnsafeRawPointer?
  private var head = Head()
  private var (target, name, value) = (Bytes(), Bytes(), Bytes())
  private var isInValue = false
  /// A reply to `HEAD` announces a body that does not come.
  var expectsNoBody = false

  init(forResponses: Bool = false) {
    http_parser_init(state, forResponses ? HTTP_RESPONSE : HTTP_REQUEST)
    state.pointee.data = Unmanaged.passUnretained(self).toOpaque()
  }

  deinit { state.deallocate() }

  /// Reads from the front of `unread` up to the next event, and moves `unread` past what it read.
  func feed(_ bytes: Bytes, _ unread: inout Range<Int>) throws(MessageError) -> Event? {
    let count = bytes.withUnsafeBytes { input in
      inputOrigin = input.baseAddress
      let start = (input.baseAddress! + unread.lowerBound).assumingMemoryBound(to: CChar.self)
      return withUnsafePointer(to: Self.callbacks) { http_parser_execute(state, $0, start, unread.count) }
    }
    unread = unread.dropFirst(count)
    switch http_errno(state.pointee.http_errno) {
    case HPE_OK: break
    case HPE_PAUSED: http_parser_pause(state, 0)
    case HPE_HEADER_OVERFLOW: throw .headersTooLarge
    case HPE_UNEXPECTED_CONTENT_LENGTH:
      throw .malformed("Content-Length is repeated, or comes with Transfer-Encoding")
    case let code: throw .malformed(String(cString: http_errno_description(code)))
    }
    return event.take()
  }

  private func pause(with event: Event) {
    self.event = event
    http_parser_pause(state, 1)
  }

  private func endField() {
    guard isInValue else { return }
    while value.last == 0x20 || value.last == 0x09 { value.removeLast() }
    name.withUnsafeMutableBufferPointer { name in
      for position in name.indices where name[position].isLetter { name[position] |= 0x20 }
    }
    head.headers.add(name.text, value.text.streamSafe)
    name.removeAll(keepingCapacity: true)
    value.removeAll(keepingCapacity: true)
    isInValue = false
  }

  private func endHead() {
    endField()
    let parsed = state.pointee
    // A proxy may send the absolute form, `https://host/path`.
    let slash = UInt8(ascii: "/")
    let start = target.first == slash ? 0 : target.indices.filter { target[$0] == slash }.dropFirst(2).first
    let path = target[(start ?? target.endIndex)...].prefix { $0 != .init(ascii: "?") }
    head.path = path.isEmpty ? "/" : Self.mergingSlashes(in: path).text.streamSafe
    head.rawQuery = target[path.endIndex...].dropFirst().text
    head.method = String(cString: http_method_str(http_method(parsed.method)))
    head.status = Int(parsed.status_code)
    head.keepsAlive = http_should_keep_alive(state) != 0
    head.isHTTP11 = parsed.http_major == 1 && parsed.http_minor >= 1
    let isChunked = parsed.flags & F_CHUNKED.rawValue != 0
    // With no length, a request has no body, and a response's runs until the connection closes.
    let unstated = parsed.type == HTTP_REQUEST.rawValue ? 0 : nil as Int?
    head.contentLength =
      isChunked ? nil : parsed.content_length == .max ? unstated : Int(clamping: parsed.content_length)
    pause(with: .head(head))
  }

  /// A path has one spelling, so a check on its prefix sees the same path as the router.
  private static func mergingSlashes(in path: ArraySlice<UInt8>) -> Bytes {
    guard path.holds("//".bytes) else { return Bytes(path) }
    var merged = Bytes()
    for byte in path where byte != .init(ascii: "/") || merged.last != byte { merged.append(byte) }
    return merged
  }

  private func begin() {
    (head, isInValue) = (Head(), false)
    head.headers.reserve(12)
    target.removeAll(keepingCapacity: true)
    name.removeAll(keepingCapacity: true)
    value.removeAll(keepingCapacity: true)
  }

  private static func with(_ state: UnsafeMutablePointer<http_parser>?, _ act: (Parser) -> Void) -> Int32 {
    act(Unmanaged<Parser>.fromOpaque(state!.pointee.data).takeUnretainedValue())
    return 0
  }

  private static let callbacks: http_parser_settings = {
    var callbacks = http_parser_settings()
    callbacks.on_message_begin = { Parser.with($0) { $0.begin() } }
    callbacks.on_url = { state, start, count in
      Parser.with(state) { $0.target += UnsafeRawBufferPointer(start: start, count: count) }
    }
    callbacks.on_header_field = { state, start, count in
      Parser.with(state) {
        $0.endField()
        $0.name += UnsafeRawBufferPointer(start: start, count: count)
      }
    }
    callbacks.on_header_value = { state, start, count in
      Parser.with(state) {
        $0.isInValue = true
        $0.value += UnsafeRawBufferPointer(start: start, count: count)
      }
    }
    callbacks.on_headers_complete = { state in
      var skipsBody = false
      _ = Parser.with(state) {
        $0.endHead()
        skipsBody = $0.expectsNoBody
      }
      return skipsBody ? 1 : 0
    }
    callbacks.on_body = { state, start, count in
      Parser.with(state) {
        let offset = UnsafeRawPointer(start!) - $0.inputOrigin!
        $0.pause(with: .body(offset..<offset + count))
      }
    }
    callbacks.on_message_complete = { Parser.with($0) { $0.pause(with: .end) } }
    // The configured limit is enforced by the reader; this one only bounds trailers and chunk extensions.
    http_parser_set_max_header_size(1 << 20)
    return callbacks
  }()
}
