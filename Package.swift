// swift-tools-version: 6.2
import Foundation
import PackageDescription

let strict: [SwiftSetting] = [
  .treatAllWarnings(as: .error),
  .enableUpcomingFeature("ExistentialAny"),
  // An async function runs where its caller does, so a request stays on its loop.
  .enableUpcomingFeature("NonisolatedNonsendingByDefault"),
]

func target(_ name: String, uses dependencies: Target.Dependency...) -> Target {
  .target(name: name, dependencies: dependencies, swiftSettings: strict)
}

let libraries: [Target] = [
  .systemLibrary(name: "CExpat"),
  .systemLibrary(name: "CHaru"),
  .systemLibrary(name: "CHTTPParser"),
  .systemLibrary(name: "CJansson"),
  .systemLibrary(name: "CLibpq"),
  .systemLibrary(name: "CLinux"),
  .systemLibrary(name: "CSQLite"),
  .systemLibrary(name: "CSystemd"),
  .systemLibrary(name: "CUTF8Proc"),
  .systemLibrary(name: "CZlib"),
  .target(name: "COpenSSL", linkerSettings: [.linkedLibrary("ssl"), .linkedLibrary("crypto")]),
]

// Knows nothing of KYC, and holds every unsafe pointer.
let platform: [Target] = [
  target("Basics", uses: "CUTF8Proc"),
  target("JSON", uses: "Basics", "CJansson"),
  target("Files", uses: "Basics", "CLinux"),
  target("EventLoop", uses: "Basics", "CLinux"),
  target("Crypto", uses: "Basics", "COpenSSL"),
  target("TLS", uses: "Crypto", "EventLoop"),
  target("HTTP", uses: "TLS", "CHTTPParser"),
  target("Postgres", uses: "EventLoop", "CLibpq", "COpenSSL"),
  target("SQLite", uses: "Files", "CSQLite"),
  target("PDF", uses: "Basics", "CHaru"),
  target("Tables", uses: "Basics", "CExpat", "CZlib"),
  target("Processes", uses: "EventLoop", "Files"),
  target("Systemd", uses: "JSON", "Crypto", "CSystemd"),
  target("Metrics", uses: "Basics"),
]

// The pages for browsers, in TypeScript. The plugin builds them into the program.
let pages: [Target] = [
  .plugin(name: "WebBundler", capability: .buildTool(), path: "Sources/WebBundler"),
  .target(name: "Web", dependencies: ["Files"], swiftSettings: strict, plugins: ["WebBundler"]),
]

// Knows nothing of sockets, SQL or the clock.
let rules: [Target] = [
  target("AuditLog", uses: "Crypto", "JSON"),
  target("Onboarding", uses: "Crypto", "JSON"),
  target("Tokens", uses: "Crypto", "JSON"),
  target("Screening", uses: "Crypto", "JSON", "Tables"),
  target("Documents", uses: "Crypto", "JSON"),
  target("Figures", uses: "Onboarding"),
  target("Checks", uses: "Documents", "Onboarding", "Screening"),
]

// Each knows nothing of the others' insides.
let edges: [Target] = [
  target("PictureWorker", uses: "Checks", "EventLoop", "Systemd", "Metrics"),
  target("Store", uses: "AuditLog", "Checks", "Figures", "PictureWorker", "Postgres", "SQLite", "Systemd"),
  target("API", uses: "Export", "HTTP", "Store", "Tokens"),
  target("Export", uses: "Store", "PDF", "CZlib"),
]

// An app that depends on this package loads the targets of every declared product, with names such as Crypto.
// So the program is not declared, and takes its name from its target. But on a disk that ignores case, as a
// Mac's folder in a container, that target's files would overwrite those of VitaKYC.
let ignoresCase = FileManager.default.fileExists(atPath: Context.packageDirectory + "/PACKAGE.SWIFT")
let programProducts: [Product] = ignoresCase ? [.executable(name: "vitakyc", targets: ["Appliance"])] : []

let program: [Target] = [
  .executableTarget(
    name: ignoresCase ? "Appliance" : "vitakyc", dependencies: ["API", "Export", "Sandbox", "Web"],
    path: "Sources/Appliance", swiftSettings: strict),
  .target(
    name: "Specimens", dependencies: ["Basics"], swiftSettings: strict, plugins: ["WebBundler"]),
  // Drives the appliance from outside, so it imports none of it.
  .target(
    name: "Sandbox", dependencies: ["HTTP", "JSON", "Postgres", "Processes", "Specimens"],
    resources: ["log", "proxy", "public", "staff"].map { .embedInCode("../../pki/nginx/\($0).conf") },
    swiftSettings: strict),
]

// One target, with a folder for each module, since every test target is linked anew at each change.
let tests: [Target] = [
  // Shared by the unit tests and the screening benchmark.
  .target(
    name: "NameSamples", dependencies: ["Files", "Screening"], path: "Tests/NameSamples", exclude: ["names"],
    swiftSettings: strict),
  .testTarget(
    name: "UnitTests", dependencies: ["API", "AuditLog", "Export", "Files", "NameSamples"],
    swiftSettings: strict),
]

// It has no `main` of its own, so it exists only in the build that `make fuzz` asks for.
let fuzzing: [Target] =
  Context.environment["VITAKYC_FUZZ"] == nil
  ? []
  : [
    .executableTarget(
      name: "Fuzz", dependencies: ["API", "Export"], path: "Tests/Fuzz/Targets", swiftSettings: strict)
  ]

// Only `make bench` needs it, and every other build would link it for nothing.
let benchmarks: [Target] =
  Context.environment["VITAKYC_BENCH"] == nil
  ? []
  : [
    .executableTarget(
      name: "Fill", dependencies: ["Store"], path: "Tests/Benchmarks/Fill", swiftSettings: strict),
    .executableTarget(
      name: "RegressionBench", dependencies: ["Figures"], path: "Tests/Benchmarks/Regressions",
      swiftSettings: strict),
    .executableTarget(
      name: "ScreeningBench", dependencies: ["NameSamples"], path: "Tests/Benchmarks/Screening",
      swiftSettings: strict),
  ]

// The daemon is for Linux. VITAKYC_SDK leaves it out there too, to work on the SDK alone.
#if os(Linux)
  let hasDaemon = Context.environment["VITAKYC_SDK"] == nil
  let sdk: [Target] = [.systemLibrary(name: "CVitaKYC"), target("VitaKYC", uses: "CVitaKYC")]
#else
  let hasDaemon = false
  let sdk: [Target] = [target("VitaKYC")]
#endif

let sdkTests: [Target] = [
  .executableTarget(
    name: "ConformanceRunner", dependencies: ["VitaKYC"], path: "Tests/Conformance/runners/swift",
    swiftSettings: strict)
]

let daemon = libraries + platform + pages + rules + edges + program + tests + fuzzing + benchmarks

let package = Package(
  name: "VitaKYC",
  platforms: [.iOS(.v15), .macOS(.v12)],
  products: [.library(name: "VitaKYC", targets: ["VitaKYC"])] + (hasDaemon ? programProducts : []),
  targets: sdk + (hasDaemon ? daemon : sdkTests)
)
