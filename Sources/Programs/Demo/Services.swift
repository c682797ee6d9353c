import Basics
import EventLoop
import Files
import Glibc
import Processes

/// How to run one of the bank's servers.
struct Service {
  let name: String
  let log: Path
  var pidFile: Path?
  var stopSignal = SIGTERM
  /// The default is long enough to see how the rest of the bank behaves without this server.
  var restartDelay = Duration.seconds(3)
  /// Nil if the server listens on no port.
  let port: PortSetting?
  /// Readies the server's files for a port, and gives the command that runs it there.
  let command: (_ port: Int) throws -> Command
  let isReady: (Child, _ port: Int) async -> Bool
}

/// The servers that run, in the order in which they were started.
final class Services {
  private struct Running {
    let service: Service
    let command: Command
    var child: Child
    var started = Deadline.now
    var restart: Deadline?
    var isFailing = false
  }

  let loop: EventLoop
  private var running: [Running] = []

  init(on loop: EventLoop) { self.loop = loop }

  /// Gives the server's port once it answers there.
  func start(_ service: Service) async throws -> Int {
    var port = try service.port?.read() ?? 0
    // Another program can take a free port before the server binds it, so try again with another.
    for _ in 0..<20 {
      defer { port = PortSetting.randomPort() }
      guard service.port == nil || PortSetting.isFree(port) else { continue }
      try service.port?.write(port)
      let command = try service.command(port)
      let logStart = service.log.status?.st_size ?? 0
      let child = try await launch(command, of: service)
      running.append(Running(service: service, command: command, child: child))
      let deadline = Deadline.after(.seconds(90))
      while child.ending == nil, !deadline.hasPassed {
        if await service.isReady(child, port) { return port }
        await loop.sleep(for: .milliseconds(50))
        try Task.checkCancellation()
      }
      let lastWords = try Self.lastLines(of: service.log, from: logStart)
      guard child.ending != nil, lastWords.contains("Address already in use") else {
        let problem = child.ending.map { "ended with \($0)" } ?? "is not ready after 90 seconds"
        throw Failure("\(service.name) \(problem). From \(service.log):\n\(lastWords)")
      }
      running.removeLast()
    }
    throw Failure("cannot find a free port on 127.0.0.1 for \(service.name)")
  }

  /// Restarts any server that ends, until the task is cancelled.
  func keepRunning() async {
    while !Task.isCancelled {
      for position in running.indices { running[position] = await revived(running[position]) }
      await loop.sleep(for: .milliseconds(100))
    }
  }

  /// Last started, first stopped: nothing loses what it depends on.
  func stop() async {
    while let server = running.popLast() {
      await server.child.stop(with: server.service.stopSignal, timeout: .seconds(30))
      try? server.service.pidFile?.remove()
    }
  }

  private func revived(_ server: Running) async -> Running {
    guard let ending = server.child.ending else { return server }
    var server = server
    let service = server.service
    if server.restart == nil {
      server.restart = .after(service.restartDelay)
      // A server that fails at each start, as after a wrong edit, is reported only once.
      let failedAtStart = ending != .exited(0) && Deadline.now - server.started < .seconds(2)
      if !failedAtStart {
        Console.say("\(service.name) ended with \(ending); starting it again")
      } else if !server.isFailing {
        Console.say("\(service.name) ended again with \(ending); still trying, see \(service.log)")
      }
      server.isFailing = failedAtStart
    }
    guard server.restart?.hasPassed == true, let child = try? await launch(server.command, of: service) else {
      return server
    }
    server.child = child
    server.started = .now
    server.restart = nil
    return server
  }

  private func launch(_ command: Command, of service: Service) async throws -> Child {
    let child = try await command.start(loggingTo: service.log, on: loop)
    do {
      try service.pidFile?.replace(with: "\(child.id)\n".bytes, mode: 0o644)
    } catch {
      await child.stop(with: service.stopSignal, timeout: .seconds(1))
      throw error
    }
    return child
  }

  private static func lastLines(of log: Path, from start: Int) throws -> String {
    let tail = try FileReader(log, from: max(start, (log.status?.st_size ?? 0) - 8192)).nextBlock() ?? []
    return tail.split(separator: .newline).suffix(8).map { "  \($0.text)" }.joined(separator: "\n")
  }
}

extension Command {
  /// The command without the variables that would point it at the user's own database or service manager.
  var isolated: Command {
    let foreign = ["PG", "NGINX=", "NOTIFY_SOCKET=", "JOURNAL_STREAM=", "LISTEN_", "WATCHDOG_"]
    var command = self
    command.environment.removeAll { variable in foreign.contains { variable.hasPrefix($0) } }
    return command
  }
}
