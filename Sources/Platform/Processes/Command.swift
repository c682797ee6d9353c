// Starts and supervises other programs. A `Command` describes one, a `Child` is the running process, and an
// `Account` is the user that it runs as.
import Basics
import EventLoop
import Files
import Glibc

/// A program to start, with no shell in between.
package struct Command: Sendable {
  package struct Outcome: Sendable {
    package let ending: Child.Ending
    package let output: String
    package let errors: String
  }

  package var program: Path
  package var arguments: [String]
  /// Each entry is `NAME=value`.
  package var environment = Command.ownEnvironment
  /// The working folder; nil for ours.
  package var folder: Path?
  /// Descriptors that stay open in the child, under the same numbers.
  package var inherited: [Int32] = []

  package init(_ program: Path, _ arguments: [String]) {
    self.program = program
    self.arguments = arguments
  }

  private static let ownEnvironment = ((try? Path("/proc/self/environ").read()) ?? [])
    .split(separator: 0).map(\.text)

  /// Looks along `PATH`, and then in folders that an ordinary user's `PATH` may lack.
  package static func find(_ name: String, alsoIn others: [String] = []) -> Path? {
    let folders = getenv("PATH").map { String(cString: $0) }?.split(separator: ":").map(String.init) ?? []
    return (folders + others).map { Path($0) / name }.first { !$0.isFolder && access("\($0)", X_OK) == 0 }
  }

  /// Starts the program, with all that it prints added to the end of a file.
  package func start(loggingTo log: Path, on loop: EventLoop) async throws -> Child {
    let file = open(log.description, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0o640)
    guard file >= 0 else { throw Failure.system("write \(log)") }
    defer { close(file) }
    return try await Child(self, output: file, errors: file, on: loop)
  }

  /// Runs the program to its end. Cancelling the task asks the program to stop.
  package func run(on loop: EventLoop) async throws -> Outcome {
    try Task.checkCancellation()
    let output = try Capture()
    let errors = try Capture()
    let child = try await Child(self, output: output.descriptor, errors: errors.descriptor, on: loop)
    let ending = await withTaskCancellationHandler {
      await child.wait()
    } onCancel: {
      child.signal(SIGTERM)
    }
    try Task.checkCancellation()
    return Outcome(ending: ending, output: try output.text(), errors: try errors.text())
  }
}

/// A file with no name. Unlike a pipe it never fills, so nothing has to read it while the child runs.
private final class Capture {
  private let stream: UnsafeMutablePointer<FILE>
  var descriptor: Int32 { fileno(stream) }

  init() throws {
    guard let stream = tmpfile() else { throw Failure.system("create a temporary file") }
    self.stream = stream
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
  }

  deinit { fclose(stream) }

  func text() throws -> String { try Path("/proc/self/fd/\(descriptor)").read().text }
}
