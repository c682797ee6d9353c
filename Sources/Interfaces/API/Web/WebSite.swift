import Basics
import JSON

/// The customer's pages, in the bank's name and colours.
package struct WebSite: Sendable {
  /// What the bank supplies.
  package struct Branding {
    /// By their keys in the configuration.
    package var links: JSON = [:]
    package var logo: StaticFile?
    package var icon: StaticFile?
    /// The journey's texts, by locale.
    package var languages: [String: JSON] = [:]

    package init() {}
  }

  /// The `web` member of `GET /kyc/v1/config`.
  private(set) var view: JSON = [:]
  private(set) var start: StaticFile?
  private(set) var files: [String: StaticFile] = [:]

  init() {}

  package init(built: [String: Bytes], _ branding: Branding, for settings: APISettings) {
    view = branding.links
    view["logo"] = .bool(branding.logo != nil)
    view["languages"] = branding.languages.keys.sorted().json
    guard let page = built["start.html"], let icon = built["icon.svg"] else { return }

    let values = settings.pageValues
    let prefix = settings.publicPrefix
    let homeIcon = branding.icon ?? StaticFile(icon, named: "icon.svg", filling: values)
    let manifest: JSON = [
      "name": values["name"], "short_name": values["name"], "lang": values["locale"], "display": "standalone",
      "start_url": "\(prefix)/start",
      "scope": "\(prefix)/start", "theme_color": values["color"], "background_color": "#ffffff",
      "icons": [["src": "icon", "sizes": "any", "type": homeIcon.mediaType] as JSON],
    ]
    start = StaticFile(page, named: "start.html", filling: values)
    files = StaticFile.all(in: "web", of: built)
    files["manifest.webmanifest"] = StaticFile(manifest.bytes, named: "manifest.webmanifest")
    files["logo"] = branding.logo
    files["icon"] = homeIcon
    for (locale, texts) in branding.languages {
      files["texts.\(locale).json"] = StaticFile(texts.bytes, named: "texts.json")
    }
  }
}
