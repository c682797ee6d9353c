import Foundation

/// The SDK's entry point. Every closure that the app gives is called on the main actor.
public enum VitaKYC {
  public static let version = "2.0.0"

  private static let configured = Locked<Result<Task<Client, Never>, KycError>>(
    .failure(KycError(.stateConflict, "Call VitaKYC.configure first.")))

  /// Sends nothing. A refusal is returned, and also ends every later attempt to open an onboarding.
  @discardableResult
  public static func configure(
    tenantId: String, apiBase: URL, pinnedSha256: [String],
    sessionProvider: @escaping @MainActor (@escaping @Sendable (Result<String, any Error>) -> Void) -> Void,
    locale: Locale = .current, theme: VitaKYCTheme = VitaKYCTheme(),
    onEvent: (@MainActor (KycEvent) -> Void)? = nil, options: KycOptions = KycOptions()
  ) -> KycError? {
    do {
      try configure(
        tenantId: tenantId, apiBase: apiBase, pinnedSha256: pinnedSha256,
        sessionProvider: {
          try await firstAnswer { completion in Task { @MainActor in sessionProvider(completion) } }
        }, locale: locale, theme: theme, onEvent: onEvent, options: options)
      return nil
    } catch {
      return KycError(error)
    }
  }

  /// The same, with an async `sessionProvider`. It throws a `KycError`.
  public static func configure(
    tenantId: String, apiBase: URL, pinnedSha256: [String],
    sessionProvider: @escaping @MainActor () async throws -> String,
    locale: Locale = .current, theme: VitaKYCTheme = VitaKYCTheme(),
    onEvent: (@MainActor (KycEvent) -> Void)? = nil, options: KycOptions = KycOptions()
  ) throws {
    try adopt {
      try Settings(
        place: .fixed(KycRegion(tenantId: tenantId, apiBase: apiBase)), pins: pinnedSha256,
        sessionProvider: sessionProvider, locale: locale, theme: theme, onEvent: onEvent, options: options)
    }
  }

  /// For a bank in several countries. `regionProvider` is asked at each opening, and `pinnedSha256` holds the
  /// pins of every region, so that no answer can lead to a server that the build does not know.
  public static func configure(
    regionProvider: @escaping @MainActor () async throws -> KycRegion, pinnedSha256: [String],
    sessionProvider: @escaping @MainActor () async throws -> String,
    locale: Locale = .current, theme: VitaKYCTheme = VitaKYCTheme(),
    onEvent: (@MainActor (KycEvent) -> Void)? = nil, options: KycOptions = KycOptions()
  ) throws {
    try adopt {
      try Settings(
        place: .chosen(regionProvider), pins: pinnedSha256, sessionProvider: sessionProvider, locale: locale,
        theme: theme, onEvent: onEvent, options: options)
    }
  }

  /// Opens or resumes the token's session, for an app that draws its own screens, and closes any earlier one.
  /// With no network it gives the draft that the phone holds, or else waits.
  ///
  /// - Parameters:
  ///   - productCode: Checked against the token's.
  ///   - currentUser: The `sub` of whoever is signed in. A token for anybody else is `E_USER_MISMATCH`.
  ///   - link: A deep link, whose `t` is the first token. It needs `currentUser`.
  public static func open(productCode: String? = nil, currentUser: String? = nil, link: URL? = nil)
    async throws -> KycOnboarding
  {
    let visit = try Visit(productCode: productCode, currentUser: currentUser, link: link)
    return KycOnboarding(flow: try await client().open(visit))
  }

  /// What `presentOnboarding` puts behind its web view.
  package static func bridge(productCode: String?, currentUser: String?, link: URL?) async throws -> Bridge {
    try await client().bridge(Visit(productCode: productCode, currentUser: currentUser, link: link))
  }

  private static func client() async throws -> Client {
    try await configured.use { $0 }.get().value
  }

  private static func adopt(_ make: () throws -> Settings) throws {
    let settings = Result(catching: make).mapError { KycError($0) }
    configured.use { current in
      let earlier = try? current.get()
      let closing = Task { await earlier?.value.close() }
      current = settings.map { settings in
        Task {
          await closing.value
          return await Client(settings)
        }
      }
    }
    _ = try settings.get()
  }
}
