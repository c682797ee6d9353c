#if canImport(UIKit) && canImport(WebKit)
  import UIKit

  extension VitaKYC {
    /// Shows the whole journey over `presenter`, and calls `completion` once it has gone. A customer who puts
    /// it off gives `.cancelled`, and finds the draft next time. The other parameters are those of `open`.
    @MainActor
    public static func presentOnboarding(
      from presenter: UIViewController, productCode: String? = nil, currentUser: String? = nil,
      link: URL? = nil, completion: @escaping @MainActor (KycResult) -> Void
    ) {
      guard presenter.presentedViewController == nil, presenter.viewIfLoaded?.window != nil else {
        return completion(.error(KycError(.stateConflict, "The view controller cannot present just now.")))
      }
      let journey = JourneyController(
        makeBridge: { try await bridge(productCode: productCode, currentUser: currentUser, link: link) },
        completion: completion)
      presenter.present(journey, animated: true)
    }

    @MainActor
    public static func presentOnboarding(
      from presenter: UIViewController, productCode: String? = nil, currentUser: String? = nil,
      link: URL? = nil
    ) async -> KycResult {
      await withCheckedContinuation { continuation in
        presentOnboarding(from: presenter, productCode: productCode, currentUser: currentUser, link: link) {
          continuation.resume(returning: $0)
        }
      }
    }
  }
#endif
