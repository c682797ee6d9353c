import Basics
import EventLoop
import Testing

/// A lost wake-up shows as a wait that never ends, which the time limit turns into a failure.
@Suite(.timeLimit(.minutes(1))) struct WatchTests {
  private let watch = Watch(on: sharedLoop)

  @Test func eachWaitEndsAtItsDeadlineAndNoSooner() async {
    await withDiscardingTaskGroup { group in
      for milliseconds in [60, -5, 20, 0, 21, 40] {
        group.addTask {
          let watch = Watch(on: sharedLoop)
          let deadline = Deadline.after(.milliseconds(milliseconds))
          await #expect(throws: TimedOut.self) { try await watch.wait(for: .readable, until: deadline) }
          #expect(deadline.hasPassed)
        }
      }
    }
  }

  @Test func earlierNotificationEndsOneWait() async throws {
    watch.notify()
    watch.notify()
    try await watch.wait(for: .readable, until: .never)
    await #expect(throws: TimedOut.self) { try await watch.wait(for: .readable, until: .now) }
  }

  @Test func notificationOutlastsAWaitForSomethingElse() async {
    watch.notify()
    await #expect(throws: TimedOut.self) { try await watch.wait(for: .writable, until: .now) }
    #expect([watch.takeReadable(), watch.takeReadable()] == [true, false])
  }

  @Test func noNotificationBetweenThreadsIsLost() async {
    let ping = watch
    let pong = Watch(on: sharedLoop)
    sharedLoop.spawn {
      for _ in 0..<2000 where await (try? ping.wait(for: .readable, until: .after(.seconds(30)))) != nil {
        pong.notify()
      }
    }
    await #expect(throws: Never.self) {
      for _ in 0..<2000 {
        ping.notify()
        try await pong.wait(for: .readable, until: .after(.seconds(30)))
      }
    }
  }

  @Test func socketWakesItsWatch() async throws {
    let listener = try Socket.listening(on: Endpoint(host: "127.0.0.1", port: 0))
    try watch.follow(listener.descriptor, for: .readable)
    #expect(try listener.accept() == nil)
    let caller = try Socket.connecting(to: Endpoint(host: "127.0.0.1", port: listener.localPort))
    try await watch.wait(for: .readable, until: .after(.seconds(30)))
    #expect(try listener.accept()?.peerHost == caller.peerHost)
  }

  @Test func cancellingEndsASleep() async {
    let end = Deadline.after(.seconds(30))
    let sleeper = sharedLoop.spawn { await sharedLoop.sleep(for: .seconds(30)) }
    sleeper.cancel()
    await sleeper.value
    #expect(!end.hasPassed)
  }
}
