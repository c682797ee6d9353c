import Dispatch
import Glibc

/// Signals as a stream, in place of their default action.
package func signals(_ numbers: Int32...) -> AsyncStream<Int32> {
  AsyncStream { stream in
    // Dispatch sources are thread-safe, but not marked so on Linux.
    nonisolated(unsafe) let sources = numbers.map { number in
      signal(number, SIG_IGN)
      let source = DispatchSource.makeSignalSource(signal: number)
      source.setEventHandler { stream.yield(number) }
      source.activate()
      return source
    }
    stream.onTermination = { _ in for source in sources { source.cancel() } }
  }
}
