import Basics
import EventLoop
import TLS

/// A request's body, read as the handler asks for it.
package final class RequestBody {
  private let reader: MessageReader
  private let stream: TLSStream
  private let timeout: Duration
  private let declaredLength: Int?
  private var mustSendContinue: Bool
  private var hasFailed = false
  private var received = 0
  private var lastProgress = Deadline.now

  init(of head: Head, reader: MessageReader, stream: TLSStream, timeout: Duration) {
    self.reader = reader
    self.stream = stream
    self.timeout = timeout
    declaredLength = head.contentLength
    mustSendContinue =
      reader.isInBody && head.isHTTP11 && head.headers["expect"]?.lowercased() == "100-continue"
  }

  /// The next piece, nil at the end. Gives an empty piece if nothing has come by `pause`, and throws
  /// `MessageError.tooSlow` once the sender has been silent for too long.
  package func next(pausingAt pause: Deadline = .never) async throws -> ArraySlice<UInt8>? {
    do {
      if exchange(&mustSendContinue, with: false) {
        try await stream.write("HTTP/1.1 100 Continue\r\n\r\n".bytes, timeout: timeout)
      }
      let piece = try await reader.readBody(until: min(pause, lastProgress + timeout))
      received += piece?.count ?? 0
      lastProgress = .now
      return piece
    } catch is TimedOut where !(lastProgress + timeout).hasPassed {
      return []
    } catch {
      hasFailed = true
      throw error is TimedOut ? MessageError.tooSlow : error
    }
  }

  /// The whole body, which must arrive within `timeout`. A declared length over the limit is refused before
  /// any of it is read. `admit` is told the length as soon as it is known or grows, and can refuse.
  package func collect(limit: Int, admit: (Int) throws -> Void = { _ in }) async throws -> Bytes {
    guard declaredLength ?? 0 <= limit else { throw MessageError.bodyTooLarge(limit: limit) }
    if let declaredLength { try admit(declaredLength) }
    let deadline = Deadline.after(timeout)
    var body = Bytes()
    while let piece = try await next(pausingAt: deadline) {
      body += piece
      guard body.count <= limit else { throw MessageError.bodyTooLarge(limit: limit) }
      if declaredLength == nil { try admit(body.count) }
      if deadline.hasPassed { throw MessageError.tooSlow }
    }
    return body
  }

  /// Skips what the handler left unread, if it is little and already on its way. False if the connection
  /// cannot carry another request.
  func skipRest() async -> Bool {
    guard reader.isInBody else { return true }
    guard !hasFailed, !mustSendContinue, (declaredLength ?? received) - received <= 64 << 10 else {
      return false
    }
    let deadline = Deadline.after(.milliseconds(20))
    while !deadline.hasPassed {
      do { guard try await reader.readBody(until: deadline) != nil else { return true } } catch { break }
    }
    return false
  }
}
