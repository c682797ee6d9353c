import Basics
import CLLHTTP

/// Turns the bytes of one connection into HTTP/1.1 events, with llhttp. It does no I/O.
final class Parser {
  enum Event {
    case head(Head)
    /// Positions in the bytes that were fed.
    case body(Range<Int>)
    case end
  }

  enum Direction {
    case requests, responses
  }

  /// `MessageReader` enforces the configured limit on a head. This one bounds trailers and chunk extensions.
  private static let maxBytesBetweenEvents = 1 << 20

  private let state = UnsafeMutablePointer<llhttp_t>.allocate(capacity: 1)
  private var bytesSinceEvent = 0
  private var event: Event?
  private var inputOrigin: UnsafeRawPointer?
  private var head = Head()
  private var target = Bytes()
  private var name = Bytes()
  private var value = Bytes()
  /// A reply to `HEAD` announces a body that does not come.
  var expectsNoBody = false

  init(reading direction: Direction = .requests) {
    llhttp_init(state, direction == .responses ? HTTP_RESPONSE : HTTP_REQUEST, Self.callbacks)
    state.pointee.data = Unmanaged.passUnretained(self).toOpaque()
  }

  deinit { state.deallocate() }

  /// Reads from the front of `unread` up to the next event, and moves `unread` past what it read. An event
  /// may need no more bytes, so call it until it returns nil before waiting for any.
  func feed(_ bytes: Bytes, _ unread: inout Range<Int>) throws(MessageError) -> Event? {
    var count = unread.count
    let status = bytes.withUnsafeBytes { input in
      inputOrigin = input.baseAddress
      guard let origin = input.baseAddress else { return HPE_OK }
      let start = (origin + unread.lowerBound).assumingMemoryBound(to: CChar.self)
      let status = llhttp_execute(state, start, count)
      if status == HPE_PAUSED { count = llhttp_get_error_pos(state) - start }
      return status
    }
    switch status {
    case HPE_OK: break
    case HPE_PAUSED: llhttp_resume(state)
    case HPE_UNEXPECTED_CONTENT_LENGTH:
      throw .malformed("Content-Length is repeated, or comes with Transfer-Encoding")
    case HPE_CB_HEADER_VALUE_COMPLETE: throw .malformed("a header field has no name")
    default: throw .malformed(String(cString: llhttp_get_error_reason(state)))
    }
    unread = unread.dropFirst(count)
    bytesSinceEvent = event == nil ? bytesSinceEvent + count : 0
    guard bytesSinceEvent <= Self.maxBytesBetweenEvents else { throw .headersTooLarge }
    return event.take()
  }

  /// A callback returns this, to make `feed` stop and give the event.
  private func pause(with event: Event) -> Int32 {
    self.event = event
    return Int32(HPE_PAUSED.rawValue)
  }

  private func endField() -> Int32 {
    // llhttp 8 accepts an empty name, at which some proxies end the head.
    guard !name.isEmpty else { return -1 }
    while value.last == 0x20 || value.last == 0x09 { value.removeLast() }
    name.withUnsafeMutableBufferPointer { name in
      for position in name.indices where name[position].isLetter { name[position] |= 0x20 }
    }
    head.headers.add(name.text, value.text.streamSafe)
    name.removeAll(keepingCapacity: true)
    value.removeAll(keepingCapacity: true)
    return 0
  }

  private func endHead() -> Int32 {
    // No other protocol is spoken, so what follows an Upgrade or a CONNECT is still read as HTTP.
    state.pointee.upgrade = 0
    if expectsNoBody { state.pointee.flags |= UInt16(F_SKIPBODY.rawValue) }
    let parsed = state.pointee
    // A proxy may send the absolute form, `https://host/path`.
    let slash = UInt8(ascii: "/")
    let start = target.first == slash ? 0 : target.indices.filter { target[$0] == slash }.dropFirst(2).first
    let path = target[(start ?? target.endIndex)...].prefix { $0 != .init(ascii: "?") }
    head.path = path.isEmpty ? "/" : Self.mergingSlashes(in: path).text.streamSafe
    head.rawQuery = target[path.endIndex...].dropFirst().text
    head.method = String(cString: llhttp_method_name(llhttp_method_t(UInt32(parsed.method))))
    head.status = Int(parsed.status_code)
    head.keepsAlive = llhttp_should_keep_alive(state) != 0
    head.isHTTP11 = parsed.http_major == 1 && parsed.http_minor >= 1
    if parsed.flags & UInt16(F_CONTENT_LENGTH.rawValue) != 0 {
      head.contentLength = Int(clamping: parsed.content_length)
    } else if parsed.flags & UInt16(F_CHUNKED.rawValue) == 0, parsed.type == HTTP_REQUEST.rawValue {
      // With no length, a request has no body, while a response's runs until the connection closes.
      head.contentLength = 0
    }
    return pause(with: .head(head))
  }

  /// A path has one spelling, so a check on its prefix sees the same path as the router.
  private static func mergingSlashes(in path: ArraySlice<UInt8>) -> Bytes {
    guard path.holds("//".bytes) else { return Bytes(path) }
    var merged = Bytes()
    for byte in path where byte != .init(ascii: "/") || merged.last != byte { merged.append(byte) }
    return merged
  }

  private func begin() {
    head = Head()
    head.headers.reserve(12)
    target.removeAll(keepingCapacity: true)
    name.removeAll(keepingCapacity: true)
    value.removeAll(keepingCapacity: true)
  }

  private static func of(_ state: UnsafeMutablePointer<llhttp_t>?) -> Parser {
    Unmanaged<Parser>.fromOpaque(state!.pointee.data).takeUnretainedValue()
  }

  /// llhttp keeps this address, so it is never freed. A name, a value or a target may come in several pieces.
  private nonisolated(unsafe) static let callbacks: UnsafeMutablePointer<llhttp_settings_t> = {
    let callbacks = UnsafeMutablePointer<llhttp_settings_t>.allocate(capacity: 1)
    llhttp_settings_init(callbacks)
    callbacks.pointee.on_message_begin = {
      Parser.of($0).begin()
      return 0
    }
    callbacks.pointee.on_url = { state, start, count in
      Parser.of(state).target += UnsafeRawBufferPointer(start: start, count: count)
      return 0
    }
    callbacks.pointee.on_header_field = { state, start, count in
      Parser.of(state).name += UnsafeRawBufferPointer(start: start, count: count)
      return 0
    }
    callbacks.pointee.on_header_value = { state, start, count in
      Parser.of(state).value += UnsafeRawBufferPointer(start: start, count: count)
      return 0
    }
    callbacks.pointee.on_header_value_complete = { Parser.of($0).endField() }
    callbacks.pointee.on_headers_complete = { Parser.of($0).endHead() }
    callbacks.pointee.on_body = { state, start, count in
      guard count > 0 else { return 0 }
      let parser = Parser.of(state)
      let offset = UnsafeRawPointer(start!) - parser.inputOrigin!
      return parser.pause(with: .body(offset..<offset + count))
    }
    callbacks.pointee.on_message_complete = { Parser.of($0).pause(with: .end) }
    return callbacks
  }()
}
