import Foundation

/// The SDK once it is configured. It has at most one onboarding open.
@Core
final class Client {
  private let settings: Settings
  private let events: Events
  private var isAnnounced = false
  private var openings = 0
  private var endVisit: [@Core () -> Void] = []

  init(_ settings: Settings) {
    self.settings = settings
    events = Events(settings)
    settings.installation.sweep()
    if case .fixed(let region) = settings.place { announce(region) }
  }

  func open(_ visit: Visit) async throws -> Flow {
    let flow: Flow
    do {
      let api = try await begin(visit)
      let memory = try visit.currentUser.flatMap(lastSessionVault)
      let owner = try await findOwner(api, memory: memory)
      try api.requireOpen()
      let draft = try Draft(settings.installation.vault(owner.vaultName))
      flow = Flow(owner.sessionId, draft: draft, memory: memory, api: api, events: events, settings: settings)
      endVisit.append { flow.close() }
    } catch let error as KycError {
      events.error(nil, code: error.code, message: error.message)
      throw error
    }
    do {
      try await flow.start(productCode: visit.productCode)
      return flow
    } catch {
      flow.close()
      throw error
    }
  }

  func bridge(_ visit: Visit) async throws -> Bridge {
    try await Bridge(api: begin(visit), settings: settings, visit: visit)
  }

  func close() {
    openings += 1
    for end in endVisit { end() }
    endVisit = []
  }

  private func begin(_ visit: Visit) async throws -> Api {
    close()
    let opening = openings
    let region = try await region()
    guard opening == openings else {
      throw KycError(.stateConflict, "A later opening took this one's place.")
    }
    let api = try Api(settings, region, visit)
    announce(region)
    api.onRetry = { [events, settings] endpoint, attempt, milliseconds in
      events.retry(endpoint, attempt: attempt, milliseconds: milliseconds)
      tell(settings.options.onWarning, attempt == 1 ? "W_OFFLINE" : "W_NETWORK_RETRY")
    }
    let stopWatching = Device.watchNetwork { Task { await api.wake() } }
    endVisit.append {
      stopWatching()
      api.close()
    }
    return api
  }

  /// Offline, the bank's provider cannot answer, so its last answer is used.
  private func region() async throws -> KycRegion {
    switch settings.place {
    case .fixed(let region):
      return region
    case .chosen(let provider):
      let memory = try settings.installation.vault("region")
      guard let region = try? await provider() else {
        try Task.checkCancellation()
        if let last = try memory.read("last")?.parsed(as: KycRegion.self) { return last }
        throw KycError(.unavailable, "regionProvider failed, and no region is known from before.")
      }
      _ = try settings.connection(to: region)
      try? memory.write("last", Data(json: region))
      return region
    }
  }

  /// The vault that records the user's last session id. That id unlocks the draft, so a `sub` and a copy of the
  /// folder must not be enough to read it.
  private func lastSessionVault(of user: String) throws -> Vault? {
    let memory = try settings.installation.vault("user \(user)")
    #if os(Linux)
      // On Linux the installation's secret is a file in that same folder, so the app's own secret is needed.
      memory.clear()
      return try settings.options.storageSecret.map {
        try settings.installation.vault("user \(user) \($0.base64EncodedString())")
      }
    #else
      return memory
    #endif
  }

  /// Offline, the bank cannot give a token, so the signed-in user's last session is used instead.
  private func findOwner(_ api: Api, memory: Vault?) async throws -> Owner {
    let token: String
    do {
      token = try await api.tokens.get()
    } catch let error where !(error is KycError) {
      try api.requireOpen()
      if let last = try memory?.read("last")?.parsed(as: Owner.self) {
        api.tokens.owner = last
        return last
      }
      token = try await api.retrying("sessions") { try await api.token() }
    }
    return try Owner(token: token)
  }

  private func announce(_ region: KycRegion) {
    guard !isAnnounced else { return }
    isAnnounced = true
    events.emit(
      "sdk.initialized",
      [
        "tenant_id": .string(region.tenantId), "sdk_version": .string(VitaKYC.version),
        "platform": .string(Device.platform), "os_version": .string(Device.osVersion),
      ])
  }
}
