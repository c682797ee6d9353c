#if canImport(UIKit) && canImport(WebKit)
  import UIKit

  /// Covers the journey while it loads, while the screen is recorded or mirrored, and in the app switcher.
  final class Curtain: UIView {
    var onClose: (@MainActor () -> Void)?
    var onRecording: (@MainActor (Bool) -> Void)?
    var isWaiting = true { didSet { update() } }
    private var isAway = false { didSet { update() } }
    private let spinner = UIActivityIndicatorView(style: .large)
    private let notice = UILabel()

    init() {
      super.init(frame: .zero)
      backgroundColor = .systemBackground
      accessibilityViewIsModal = true
      // In every language at once, since the customer chooses theirs in the page.
      notice.text = """
        Arrêtez l’enregistrement ou le partage de l’écran pour continuer.

        أوقف تسجيل الشاشة أو مشاركتها للمتابعة.

        Stop recording or sharing the screen to continue.
        """
      notice.font = .preferredFont(forTextStyle: .body)
      notice.numberOfLines = 0
      notice.textAlignment = .center
      let close = UIButton(type: .close, primaryAction: UIAction { [weak self] _ in self?.onClose?() })
      let column = UIStackView(arrangedSubviews: [spinner, notice, close])
      column.axis = .vertical
      column.alignment = .center
      column.spacing = 32
      column.translatesAutoresizingMaskIntoConstraints = false
      addSubview(column)
      NSLayoutConstraint.activate([
        column.centerYAnchor.constraint(equalTo: centerYAnchor),
        column.leadingAnchor.constraint(equalTo: readableContentGuide.leadingAnchor),
        column.trailingAnchor.constraint(equalTo: readableContentGuide.trailingAnchor),
      ])
      observe(UIScreen.capturedDidChangeNotification, #selector(update))
      // The switcher shows an app that is inactive, and not yet in the background.
      observe(UIApplication.willResignActiveNotification, #selector(leave))
      observe(UIApplication.didBecomeActiveNotification, #selector(comeBack))
    }

    required init?(coder: NSCoder) { nil }

    override func didMoveToWindow() {
      super.didMoveToWindow()
      update()
    }

    private func observe(_ name: Notification.Name, _ action: Selector) {
      NotificationCenter.default.addObserver(self, selector: action, name: name, object: nil)
    }

    @objc private func leave() { isAway = true }

    @objc private func comeBack() { isAway = false }

    @objc private func update() {
      let isRecording = window?.screen.isCaptured ?? false
      isHidden = !(isWaiting || isAway || isRecording)
      notice.isHidden = !isRecording
      if isWaiting { spinner.startAnimating() } else { spinner.stopAnimating() }
      onRecording?(isRecording)
    }
  }
#endif
