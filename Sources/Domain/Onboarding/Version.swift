import Basics

/// A semantic version. Missing parts are zero, and build metadata is ignored.
package struct Version: Sendable, Equatable, Comparable, CustomStringConvertible {
  private let numbers: [Int]
  private let isPrerelease: Bool

  package init?(_ text: some StringProtocol) { self.init(Bytes(text.utf8)[...]) }

  fileprivate init?(_ text: ArraySlice<UInt8>) {
    let core = text.prefix { $0 != .init(ascii: "-") && $0 != .init(ascii: "+") }
    let parts = core.split(separator: .init(ascii: "."), omittingEmptySubsequences: false)
    let numbers = parts.compactMap { $0.count <= 6 ? $0.decimalValue : nil }
    guard (1...3).contains(parts.count), numbers.count == parts.count else { return nil }
    self.numbers = numbers.count == 3 ? numbers : numbers + repeatElement(0, count: 3 - numbers.count)
    isPrerelease = text.dropFirst(core.count).first == .init(ascii: "-")
  }

  /// A prerelease comes before its release.
  package static func < (left: Version, right: Version) -> Bool {
    guard left.numbers == right.numbers else { return left.numbers.lexicographicallyPrecedes(right.numbers) }
    return left.isPrerelease && !right.isPrerelease
  }

  package var description: String { numbers.map(String.init).joined(separator: ".") }
}

/// An `X-VitaKYC-SDK` header: `<platform>/<version>`.
package struct SDKRelease: Sendable {
  package let platform: String
  package let version: Version

  package init?(_ header: String) {
    let parts = header.bytes.prefix { $0 != 0x20 }.split(separator: .init(ascii: "/"))
    guard parts.count == 2, let version = Version(parts[1]) else { return nil }
    platform = parts[0].text.lowercased()
    self.version = version
  }
}
