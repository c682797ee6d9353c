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
    let chores = Chores(store: store, alerts: alerts, journal: journal, watchers: watchers, name: name)
    await chores.attempt(store.sealer.readFolder)
    try server.start(on: configuration.blaming("listen") { try Socket.listening(on: configuration.listen) })
    let running = chores.start(on: loops[0])
    let facts: JSON = [
      "version": programVersion, "tenant_id": configuration.api.tenant, "loops": loops.count,
    ]
    journal.record(.info, "started", "listening on \(configuration.listen)", facts)

    for await _ in stops { break }
    journal.record(.info, "stopping", "finishing the requests in flight")
    let cut = await server.stop(grace: configuration.stopGrace)
    for chore in running { chore.cancel() }
    await chores.finish(on: loops[0])
    journal.record(.info, "stopped", "stopped", ["connections_cut": cut])
  }

  /// How the operator knows this appliance from the others.
  private var name: String {
    var host = Bytes(repeating: 0, count: 256)
    gethostname(&host, host.count - 1)
    return "\(host.prefix { $0 != 0 }.text) (port \(configuration.listen.port))"
  }

  /// The usual soft limit, 1,024, is below the cap on connections.
  private func raiseDescriptorLimit() {
    var limit = rlimit()
    getrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
    limit.rlim_cur = limit.rlim_max
    setrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
  }
}
