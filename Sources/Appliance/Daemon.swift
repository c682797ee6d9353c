import API
import Basics
import EventLoop
import Glibc
import HTTP
import JSON
import Onboarding
import Store
import Systemd
import Tokens

/// Wires the parts together, and runs them until it is told to stop.
struct Daemon {
  private let configuration: Configuration
  private let journal: Journal
  private let loops: [EventLoop]
  private let store: Store
  private let alerts: Alerts
  private let server: Server<API>
  private let watchers: [KeySetWatcher]

  init(_ configuration: Configuration, on first: EventLoop, journal: Journal) throws {
    let settings = configuration.api
    let loops = [first] + (1..<EventLoop.availableCores).map { _ in EventLoop() }
    var watchers: [KeySetWatcher] = []
    func verifier<Bearer>(_ tokens: TokenSettings, key: String, make: (KeySet) -> TokenVerifier<Bearer>)
      throws
      -> TokenVerifier<Bearer>
    {
      try configuration.blaming("\(key).jwks_file") {
        let text = try tokens.keySetFile.readText()
        let verifier = make(try tokens.keySet(from: text))
        watchers.append(KeySetWatcher(tokens, loaded: text, journal: journal, use: verifier.use))
        return verifier
      }
    }
    let customers = try verifier(configuration.customerTokens, key: "customer_tokens") {
      .forCustomers(of: settings.tenant, policy: configuration.customerTokens.policy, keys: $0)
    }
    let staff = try configuration.staffTokens.map { staff in
      try verifier(staff.tokens, key: "staff_tokens") {
        .forStaff(policy: staff.tokens.policy, keys: $0, claim: staff.rolesClaim, groups: staff.groups)
      }
    }
    let context = try configuration.tlsContext()
    let store = try configuration.openStore(on: loops)
    let (gate, alerts) = (
      Gate(settings, customers: customers, staff: staff), Alerts(log: store.log, journal: journal)
    )
    let workers = zip(loops, store.lanes).map { loop, lane in
      (loop, API(settings: settings, gate: gate, store: store, lane: lane, alerts: alerts, journal: journal))
    }
    server = Server(workers: workers, context: context, limits: configuration.server)
    (self.configuration, self.journal, self.loops) = (configuration, journal, loops)
    (self.store, self.alerts, self.watchers) = (store, alerts, watchers)
  }

  func run() async throws {
    let stops = signals(SIGTERM, SIGINT)
    raiseDescriptorLimit()
    try server.start(on: configuration.blaming("listen") { try Socket.listening(on: configuration.listen) })
    let chores = startChores()
    let facts: JSON = [
      "version": programVersion, "tenant_id": configuration.api.tenant, "loops": loops.count,
    ]
    journal.record(.info, "started", "listening on \(configuration.listen)", facts)

    for await _ in stops { break }
    journal.record(.info, "stopping", "finishing the requests in flight")
    for chore in chores { chore.cancel() }
    let cut = await server.stop(grace: configuration.stopGrace)
    await alerts.summarise(all: true)
    journal.record(.info, "stopped", "stopped", ["connections_cut": cut])
  }

  private func startChores() -> [Task<Void, Never>] {
    let (loop, sweeper) = (loops[0], Sweeper(store, alerts: alerts))
    return [
      loop.every(.milliseconds(500)) { for watcher in watchers { await watcher.look() } },
      loop.every(.seconds(1)) { await alerts.summarise() },
      loop.every(.seconds(2)) {
        do { try await sweeper.sweep() } catch { await alerts.report(error, repeatedly: true) }
      },
    ]
  }

  /// The usual soft limit, 1,024, is below the cap on connections.
  private func raiseDescriptorLimit() {
    var limit = rlimit()
    getrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
    limit.rlim_cur = limit.rlim_max
    setrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
  }
}

extension Configuration {
  func openStore(on loops: [EventLoop]) throws -> Store {
    guard store.keysFolder.exists else {
      throw Failure(
        "\(file): keys_dir: \(store.keysFolder) does not exist; run \"vitakyc init\" or restore the keys")
    }
    return try blaming("keys_dir") { try Store(store, loops: loops) }
  }
}
