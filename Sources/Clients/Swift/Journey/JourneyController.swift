#if canImport(UIKit) && canImport(WebKit)
  import UIKit
  import WebKit

  /// The web view around a `Bridge`.
  final class JourneyController: UIViewController, WKScriptMessageHandler {
    /// The one navigation that is allowed is the loading of our own page.
    var isLoadingPage = false
    var receiptFile: URL?
    private let makeBridge: @Sendable () async throws -> Bridge
    private var completion: (@MainActor (KycResult) -> Void)?
    private var bridge: Bridge?
    /// A copy of the bridge's result, for a dismissal that the page does not see.
    private var resultSoFar = KycResult.cancelled
    private var loading: Task<Void, Never>?
    private let curtain = Curtain()

    private lazy var webView: WKWebView = {
      let configuration = WKWebViewConfiguration()
      configuration.allowsInlineMediaPlayback = true
      configuration.mediaTypesRequiringUserActionForPlayback = []
      configuration.userContentController.add(self, name: "vitakyc")
      let webView = WKWebView(frame: .zero, configuration: configuration)
      webView.allowsLinkPreview = false
      webView.navigationDelegate = self
      webView.uiDelegate = self
      return webView
    }()

    init(
      makeBridge: @escaping @Sendable () async throws -> Bridge,
      completion: @escaping @MainActor (KycResult) -> Void
    ) {
      self.makeBridge = makeBridge
      self.completion = completion
      super.init(nibName: nil, bundle: nil)
      modalPresentationStyle = .fullScreen
    }

    required init?(coder: NSCoder) { nil }

    override func viewDidLoad() {
      super.viewDidLoad()
      overrideUserInterfaceStyle = .light
      view.backgroundColor = .systemBackground
      view.addSubview(webView)
      view.addSubview(curtain)
      curtain.onClose = { [weak self] in
        guard let self else { return }
        finish(resultSoFar)
      }
      curtain.onRecording = { [weak self] isRecording in
        guard let self, webView.cameraCaptureState != .none else { return }
        webView.setCameraCaptureState(isRecording ? .muted : .active, completionHandler: nil)
      }
    }

    override func viewDidLayoutSubviews() {
      super.viewDidLayoutSubviews()
      webView.frame = view.safeAreaLayoutGuide.layoutFrame
      curtain.frame = view.bounds
    }

    /// Not earlier, since a controller that is still coming in cannot be dismissed with an error.
    override func viewDidAppear(_ animated: Bool) {
      super.viewDidAppear(animated)
      if loading == nil { loadPage() }
    }

    override func viewDidDisappear(_ animated: Bool) {
      super.viewDidDisappear(animated)
      // The app dismissed the controller, as when it signs the customer out.
      if isBeingDismissed || presentingViewController == nil { stop()?(resultSoFar) }
    }

    func loadPage() {
      curtain.isWaiting = true
      loading = Task {
        do {
          if bridge == nil { bridge = try await makeBridge() }
          guard let page = try await bridge?.page() else { return }
          let address = await bridge?.address
          isLoadingPage = true
          webView.loadHTMLString(page, baseURL: address)
        } catch {
          finish(.error(KycError(error)))
        }
      }
    }

    func userContentController(_: WKUserContentController, didReceive message: WKScriptMessage) {
      guard message.frameInfo.isMainFrame, let text = message.body as? String, let bridge else { return }
      if curtain.isWaiting { curtain.isWaiting = false }
      Task {
        react(to: await bridge.handle(text))
        resultSoFar = await bridge.result
      }
    }

    private func react(to reaction: Bridge.Reaction?) {
      switch reaction {
      case .run(let script)?: webView.evaluateJavaScript(script, completionHandler: nil)
      case .openSettings?: URL(string: UIApplication.openSettingsURLString).map(openOutside)
      case .finish(let result)?: finish(result)
      case nil: break
      }
    }

    func openOutside(_ url: URL) {
      UIApplication.shared.open(url, options: [:], completionHandler: nil)
    }

    private func finish(_ result: KycResult) {
      guard let completion = stop() else { return }
      presentingViewController?.dismiss(animated: true) { completion(result) }
    }

    /// Stops the journey. Returns the completion handler the first time, and nil afterwards.
    private func stop() -> (@MainActor (KycResult) -> Void)? {
      defer { completion = nil }
      loading?.cancel()
      // The web view holds its handler strongly.
      webView.configuration.userContentController.removeScriptMessageHandler(forName: "vitakyc")
      if let receiptFile { try? FileManager.default.removeItem(at: receiptFile) }
      Task { [bridge] in await bridge?.close() }
      return completion
    }
  }
#endif
