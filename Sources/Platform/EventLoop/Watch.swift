import Basics
import CLinux
import Glibc

package struct Readiness: OptionSet, Sendable {
  package let rawValue: UInt8

  package init(rawValue: UInt8) { self.rawValue = rawValue }

  package static let readable = Readiness(rawValue: 1)
  package static let writable = Readiness(rawValue: 2)

  /// An error counts as both, so that the next read or write meets it.
  init(epoll events: UInt32) {
    let failed = events & (EPOLLERR.rawValue | EPOLLHUP.rawValue) != 0
    self = []
    if failed || events & (EPOLLIN.rawValue | EPOLLRDHUP.rawValue) != 0 { insert(.readable) }
    if failed || events & EPOLLOUT.rawValue != 0 { insert(.writable) }
  }
}

/// Lets one task at a time wait for a file descriptor, or for a `notify` from any thread. Wake-ups can be
/// spurious, so callers retry in a loop.
package final class Watch: Sendable {
  private let loop: EventLoop
  private let id: UInt64

  package init(on loop: EventLoop) {
    self.loop = loop
    id = loop.state.withLock { $0.watches.add() }
  }

  deinit { loop.state.withLock { $0.watches.remove(id) } }

  /// Reports each change in the descriptor's readiness until it is closed. Calling this again reports its
  /// present state anew, for a caller that may have left bytes unread.
  package func follow(_ descriptor: Int32, for interest: Readiness = [.readable, .writable]) throws {
    var event = epoll_event(events: EPOLLET.rawValue | EPOLLRDHUP.rawValue, data: epoll_data_t(u64: id))
    if interest.contains(.readable) { event.events |= EPOLLIN.rawValue }
    if interest.contains(.writable) { event.events |= EPOLLOUT.rawValue }
    guard
      epoll_ctl(loop.epoll, EPOLL_CTL_MOD, descriptor, &event) == 0
        || epoll_ctl(loop.epoll, EPOLL_CTL_ADD, descriptor, &event) == 0
    else { throw Failure.system("watch a socket") }
  }

  package func wait(for interest: Readiness, until deadline: Deadline) async throws(TimedOut) {
    let isReady = await withUnsafeContinuation { continuation in
      let (wakeup, mustWakeLoop) = loop.state.withLock { state in
        let isSooner = deadline < state.watches.nextSweep
        let waiter = WatchTable.Waiter(interest: interest, deadline: deadline, continuation: continuation)
        return (state.watches.park(waiter, on: id), isSooner && state.isAsleep)
      }
      wakeup?.resume()
      if mustWakeLoop { loop.wake() }
    }
    if !isReady { throw TimedOut() }
  }

  /// Ends the present or the next wait for `.readable`.
  package func notify() {
    loop.state.withLock { $0.watches.mark(id, .readable) }?.resume()
  }

  /// Whether anything has arrived since the last wait, without waiting.
  package func takeReadable() -> Bool { loop.state.withLock { $0.watches.take(.readable, from: id) } }
}
