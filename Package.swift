// swift-tools-version: 6.2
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
  target("Checks", uses: "Documents", "Onboarding", "Screening"),
]

// Each knows nothing of the others' insides.
let edges: [Target] = [
  target("Store", uses: "AuditLog", "Checks", "Postgres", "Files", "Systemd", "Metrics"),
  target("API", uses: "HTTP", "Store", "Tokens"),
  target("Export", uses: "Store", "PDF"),
]

let program: [Target] = [
  .executableTarget(
    name: "Appliance", dependencies: ["API", "Export", "Sandbox", "Web"], swiftSettings: strict),
  // Drives the appliance from outside, so it imports none of it.
  .target(
    name: "Sandbox", dependencies: ["HTTP", "JSON", "Postgres", "Processes"],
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
      name: "ScreeningBench", dependencies: ["NameSamples"], path: "Tests/Benchmarks/Screening",
      swiftSettings: strict),
  ]

let package = Package(
  name: "VitaKYC",
  products: [.executable(name: "vitakyc", targets: ["Appliance"])],
  targets: libraries + platform + pages + rules + edges + program + tests + fuzzing + benchmarks
)
