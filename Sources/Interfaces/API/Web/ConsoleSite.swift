import Basics
import JSON

/// The staff's pages, in the same name and colours as the customer's.
package struct ConsoleSite: Sendable {
  package struct Options {
    package var idleLock = Duration.minutes(10)
    /// The `sign_in` member of `settings.json`.
    package var signIn: JSON = ["mode": "proxy"]
    /// The one other origin that the page may call: that of the identity provider's token endpoint.
    package var tokenOrigin: String?

    package init() {}
  }

  private(set) var files: [String: StaticFile] = [:]

  init() {}

  /// `settings.web` must be ready.
  package init(built: [String: Bytes], _ options: Options, for settings: APISettings) {
    guard let page = built["console/index.html"] else { return }
    let values = settings.pageValues
    let icon = settings.web.files["icon"]
    let name = values["name"] ?? ""
    let home = "\(settings.publicPrefix)/console/"
    let manifest: JSON = [
      "name": "\(name) · KYC", "short_name": "KYC", "lang": values["locale"], "display": "standalone",
      "id": home, "start_url": home, "scope": home, "theme_color": values["color"],
      "background_color": "#ffffff",
      "icons": [["src": "icon", "sizes": "any", "type": icon?.mediaType] as JSON],
    ]
    let told: JSON = [
      "tenant_id": settings.tenant,
      "name": settings.theme["name"].isNull ? name.json : settings.theme["name"],
      "theme": settings.theme, "logo": settings.web.files["logo"] != nil,
      "time_zone": settings.timeZone?.description ?? "UTC", "idle_lock_seconds": options.idleLock.seconds,
      "sign_in": options.signIn,
    ]
    files = StaticFile.all(in: "console", of: built)
    files["index.html"] = StaticFile(page, named: "index.html", filling: values).calling(options.tokenOrigin)
    files["manifest.webmanifest"] = StaticFile(manifest.bytes, named: "manifest.webmanifest")
    files["settings.json"] = StaticFile(told.bytes, named: "settings.json")
    files["logo"] = settings.web.files["logo"]
    files["icon"] = icon
  }
}
