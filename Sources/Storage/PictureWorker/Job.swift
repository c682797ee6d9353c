import Basics
import Checks
import EventLoop
import JSON

/// A file that is read piece by piece as the worker takes it, so its size costs the daemon no memory.
package struct PictureSource {
  package typealias Sink = (Bytes) async throws -> Void

  fileprivate let size: Int
  fileprivate let read: (Sink) async throws -> Void

  package init(size: Int, read: @escaping (Sink) async throws -> Void) {
    self.size = size
    self.read = read
  }

  package init(_ bytes: Bytes) { self.init(size: bytes.count) { try await $0(bytes) } }
}

/// One connection to the worker. It sends a line of JSON and the picture, and reads a line of JSON and any
/// bytes.
package struct Job {
  struct Answer {
    let head: JSON
    let body: Bytes
  }

  /// A job that failed. The description is ours: nothing that the worker wrote reaches the journal.
  package struct Mishap: Error, CustomStringConvertible {
    package let fault: PictureFault
    package let description: String

    package init(_ fault: PictureFault, _ description: String) {
      self.fault = fault
      self.description = description
    }
  }

  private struct StoppedReading: Error {}

  static let nonsense = Mishap(.failed, "its answer makes no sense")
  /// The worker still answers when a job crashes, so a closed connection means that the worker itself has died.
  private static let gone = Mishap(.unavailable, "it hung up before its answer")
  private static let unstarted = Mishap(.unavailable, "it did not take the job in time")
  private static let overdue = Mishap(.failed, "it did not answer in time")
  private static let largestHead = 64 << 10
  private static let faults: [String: PictureFault] = [
    "corrupt": .unreadable, "too_large": .unreadable, "unsupported": .unsupported, "bad_request": .failed,
    "out_of_memory": .failed, "timeout": .failed, "crashed": .failed,
  ]

  private var request: JSON
  private let picture: PictureSource?
  private let largestBody: Int

  package var name: String { request["job"].string ?? "" }

  package init(_ request: JSON, _ picture: PictureSource? = nil, largestBody: Int = 0) {
    self.request = request
    self.picture = picture
    self.largestBody = largestBody
    self.request["size"] = (picture?.size).json
  }

  /// Throws a `Mishap` for the worker's faults. An error from reading the picture passes through.
  func run(at socket: String, on loop: EventLoop, until deadline: Deadline) async throws -> Answer {
    let stream: LocalStream
    do { stream = try LocalStream(to: socket, on: loop, until: deadline) } catch {
      throw Mishap(.unavailable, "\(error)")
    }
    func send(_ bytes: Bytes) async throws {
      // Only the write is caught here, so that a timeout of the database behind the picture is not blamed on
      // the worker.
      guard let isReading = try? await stream.write(bytes) else { throw Self.unstarted }
      guard isReading else { throw StoppedReading() }
    }
    do {
      try await send(request.bytes + [.newline])
      try await picture?.read(send)
    } catch is StoppedReading {
      // The worker may have refused the picture from its first bytes, so its answer is still read.
    }
    do { return try await receive(from: stream) } catch is TimedOut {
      // A job reads its whole picture before decoding. If bytes are still unread, it had not started.
      throw stream.isPeerBehind ? Self.unstarted : Self.overdue
    }
  }

  private func receive(from stream: LocalStream) async throws -> Answer {
    var bytes = Bytes()
    func readMore() async throws {
      guard try await stream.read(onto: &bytes) else { throw Self.gone }
    }
    var searched = 0
    while !bytes[searched...].contains(.newline) {
      guard bytes.count <= Self.largestHead else { throw Self.nonsense }
      searched = bytes.count
      try await readMore()
    }
    let line = Bytes(bytes.prefix { $0 != .newline })
    guard let head = try? JSON(parsing: line, maximumDepth: 8) else { throw Self.nonsense }
    guard head["ok"].bool == true else {
      guard let code = head["error"].string, let fault = Self.faults[code] else { throw Self.nonsense }
      throw Mishap(fault, code)
    }
    let size = head["size"].integer ?? 0
    guard (0...largestBody).contains(size) else { throw Self.nonsense }
    bytes.removeFirst(line.count + 1)
    while bytes.count < size { try await readMore() }
    guard bytes.count == size else { throw Self.nonsense }
    return Answer(head: head, body: bytes)
  }
}
