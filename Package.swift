// swift-tools-version: 6.2
import Foundation
import PackageDescription

// The folders of Sources are the layers, from Platform at the bottom to Programs at the top. A module lists every
// module that it imports, and imports none from a layer above its own. `.ci/check-layers` checks both.

// The podspecs and the Flutter plugin's package repeat these.
let language: [SwiftSetting] = [
  .enableUpcomingFeature("ExistentialAny"),
  // An async function runs where its caller does, so a request stays on its loop.
  .enableUpcomingFeature("NonisolatedNonsendingByDefault"),
]

let strict = language + [.treatAllWarnings(as: .error)]

func dependencies(_ names: String) -> [Target.Dependency] {
  names.split(whereSeparator: \.isWhitespace).map { .target(name: String($0)) }
}

/// A path is from Sources, unless it starts with Tests.
func folder(_ path: String) -> String { path.hasPrefix("Tests/") ? path : "Sources/\(path)" }

func lastPart(of path: String) -> String { String(path.split(separator: "/").last!) }

func module(_ path: String, uses: String, name: String? = nil, exclude: [String] = [], embeds: Bool = false)
  -> Target
{
  .target(
    name: name ?? lastPart(of: path), dependencies: dependencies(uses), path: folder(path), exclude: exclude,
    swiftSettings: strict, plugins: embeds ? ["Embedder"] : [])
}

func program(_ path: String, uses: String, name: String? = nil, resources: [Resource] = []) -> Target {
  .executableTarget(
    name: name ?? lastPart(of: path), dependencies: dependencies(uses), path: folder(path),
    resources: resources, swiftSettings: strict)
}

func tests(_ path: String, uses: String) -> Target {
  .testTarget(
    name: lastPart(of: path) + "Tests", dependencies: dependencies(uses), path: path, swiftSettings: strict)
}

let systemLibraries = [
  "CArchive", "CCBOR", "CConfinement", "CExpat", "CLibpq", "CLinux", "CPKCS11", "CPNG", "CSQLite",
  "CICU", "CSystemd", "CUTF8Proc", "CZlib",
]

// Debian keeps one of GLib's headers in a folder of each architecture.
let pangoHeaders = CSetting.unsafeFlags(
  ([
    "include/pango-1.0", "include/cairo", "include/harfbuzz", "include/glib-2.0",
  ] + ["x86_64", "aarch64"].map { "lib/\($0)-linux-gnu/glib-2.0/include" }).flatMap {
    ["-isystem", "/usr/\($0)"]
  })

let openCVHeaders = CXXSetting.unsafeFlags(["-isystem", "/usr/include/opencv4"])

// Debian 13 has it. On Debian 12, CLLHTTP compiles the source.
let hasLLHTTPLibrary = FileManager.default.fileExists(atPath: "/usr/include/llhttp.h")

let shims: [Target] =
  systemLibraries.map { .systemLibrary(name: $0, path: "Sources/Platform/C/\($0)") } + [
    .target(name: "CBoostJSON", path: "Sources/Platform/C/CBoostJSON"),
    .target(
      name: "CLLHTTP", path: "Sources/Platform/C/CLLHTTP",
      linkerSettings: hasLLHTTPLibrary ? [.linkedLibrary("llhttp")] : []),
    .target(
      name: "COpenSSL", path: "Sources/Platform/C/COpenSSL",
      linkerSettings: [.linkedLibrary("ssl"), .linkedLibrary("crypto")]),
    .target(
      name: "CPango", path: "Sources/Platform/C/CPango", cSettings: [pangoHeaders],
      linkerSettings: ["cairo", "fontconfig", "gobject-2.0", "pango-1.0", "pangocairo-1.0"].map {
        .linkedLibrary($0)
      }),
    .target(
      name: "CCodecs", path: "Sources/Platform/C/CCodecs",
      linkerSettings: ["heif", "jpeg", "openjp2", "png", "webp", "webpdemux"].map { .linkedLibrary($0) }),
    // dlib is linked statically, since its shared library's package depends on a model that bars commercial use.
    .target(
      name: "CDlib", path: "Sources/Platform/C/CDlib", cxxSettings: [openCVHeaders],
      linkerSettings: [":libdlib.a", "openblas", "opencv_dnn"].map { .linkedLibrary($0) }),
    .target(
      name: "COpenCV", path: "Sources/Platform/C/COpenCV", cxxSettings: [openCVHeaders],
      linkerSettings: ["opencv_core", "opencv_dnn", "opencv_imgproc"].map { .linkedLibrary($0) }),
    .target(name: "CZXing", path: "Sources/Platform/C/CZXing", linkerSettings: [.linkedLibrary("ZXing")]),
  ]

// Knows nothing of KYC, and holds every unsafe pointer.
let platform: [Target] = [
  module("Platform/Archives", uses: "Basics CArchive"),
  module("Platform/Basics", uses: "CUTF8Proc"),
  module("Platform/CBOR", uses: "Basics CCBOR"),
  module("Platform/Codecs", uses: "Basics CCodecs COpenCV Imaging"),
  module("Platform/Compression", uses: "Basics CZlib"),
  module("Platform/Confinement", uses: "Basics CConfinement Descriptors Processes"),
  module("Platform/Crypto", uses: "Basics COpenSSL"),
  module("Platform/Descriptors", uses: "Basics CLinux Files"),
  module("Platform/Dlib", uses: "Basics CDlib Imaging"),
  module("Platform/EventLoop", uses: "Basics CLinux Descriptors"),
  module("Platform/Files", uses: "Basics CLinux"),
  module("Platform/HTTP", uses: "Basics CLLHTTP Crypto EventLoop TLS"),
  module("Platform/Imaging", uses: "Basics COpenCV CZXing"),
  module("Platform/JSON", uses: "Basics CBoostJSON"),
  module("Platform/Metrics", uses: "Basics"),
  module("Platform/PDF", uses: "Basics CPango Crypto"),
  module("Platform/PKCS11", uses: "Basics CPKCS11"),
  module("Platform/Postgres", uses: "Basics CLibpq COpenSSL EventLoop"),
  module("Platform/Processes", uses: "Basics CLinux EventLoop Files"),
  module("Platform/Romanization", uses: "CICU"),
  module("Platform/SQLite", uses: "Basics CSQLite Files"),
  module("Platform/Systemd", uses: "Basics CSystemd Crypto JSON"),
  module("Platform/Tables", uses: "Archives Basics CExpat"),
  module("Platform/TLS", uses: "Basics COpenSSL Crypto EventLoop"),
  .plugin(name: "Embedder", capability: .buildTool(), path: "Sources/Platform/Embedder"),
]

// The rules. They know nothing of sockets, SQL or the clock.
let domain: [Target] = [
  module("Domain/AuditLog", uses: "Basics Crypto JSON Onboarding"),
  module("Domain/Checks", uses: "Basics Crypto Documents FaceTemplates JSON Onboarding Screening"),
  module("Domain/Documents", uses: "Basics Crypto JSON"),
  module("Domain/ExportFormat", uses: "AuditLog Basics Crypto EventLoop Files JSON"),
  module("Domain/FaceTemplates", uses: ""),
  module("Domain/Figures", uses: "Basics JSON Onboarding"),
  module("Domain/Onboarding", uses: "Basics Compression Crypto JSON"),
  module("Domain/PhoneAttestation", uses: "Basics CBOR Crypto JSON Onboarding"),
  module("Domain/Screening", uses: "AuditLog Basics Compression Crypto Documents JSON Romanization Tables"),
  module("Domain/Tokens", uses: "Basics Crypto JSON"),
]

// Where things are kept, and the picture worker's client. They hold no business rule.
let storage: [Target] = [
  module("Storage/Keys", uses: "AuditLog Basics Crypto Descriptors Files JSON Onboarding"),
  module(
    "Storage/Ledger",
    uses: "AuditLog Basics Crypto EventLoop JSON Keys Metrics Onboarding Postgres Schema WORMCopy"),
  module("Storage/PictureWorker", uses: "Basics Checks EventLoop JSON Metrics Systemd"),
  module(
    "Storage/Records",
    uses: """
      AuditLog Basics Checks Crypto EventLoop Figures Files JSON Keys Ledger Metrics Onboarding Postgres
      SQLite Schema Screening Systemd Tables WORMCopy
      """),
  module("Storage/Schema", uses: "Basics Figures Postgres"),
  module("Storage/WORMCopy", uses: "AuditLog Basics Crypto EventLoop Files JSON Keys"),
]

// One function for each thing that a caller can do. They know nothing of HTTP or SQL.
let services: [Target] = [
  module(
    "Services/Casework",
    uses: """
      AuditLog Basics Checks Crypto Documents EventLoop Figures Integrity JSON Ledger Metrics Onboarding
      PDF PhoneAttestation PictureWorker Records Screening
      """),
  module(
    "Services/Compliance",
    uses: """
      AuditLog Basics Crypto EventLoop Integrity JSON Ledger Onboarding PictureWorker Records Screening
      Tables
      """),
  module("Services/Dashboard", uses: "Basics EventLoop Figures JSON Metrics Onboarding Records"),
  module(
    "Services/Integrity",
    uses: """
      AuditLog Basics Crypto EventLoop Files JSON Keys Ledger Metrics Onboarding Records Screening Systemd
      WORMCopy
      """),
]

// What people and programs read.
let interfaces: [Target] = [
  module(
    "Interfaces/API",
    uses: """
      AuditLog Basics Casework Checks Compliance Crypto Dashboard EventLoop ExportFormat Exports Figures
      HTTP Integrity JSON Metrics Onboarding PDF PhoneAttestation PictureWorker Records Screening Systemd
      TLS Tables Tokens Wording
      """),
  module(
    "Interfaces/Exports",
    uses: """
      Archives AuditLog Basics Compliance EventLoop ExportFormat Files JSON Onboarding PDF Records
      Screening Wording
      """
  ),
  module(
    "Interfaces/Wording",
    uses: "Archives AuditLog Basics Checks Documents ExportFormat JSON Onboarding Screening Tables"),
  module("Interfaces/WebAssets", uses: "Basics Files", exclude: ["embed"], embeds: true),
]

// An app that depends on this package loads the targets of every declared product, with names such as Crypto.
// So the programs are not declared, and take their names from their targets. But on a disk that ignores case, as a
// Mac's folder in a container, the files of the target vitakyc would overwrite those of VitaKYC.
let ignoresCase = FileManager.default.fileExists(atPath: Context.packageDirectory + "/PACKAGE.SWIFT")
let programProducts: [Product] = ignoresCase ? [.executable(name: "vitakyc", targets: ["Appliance"])] : []

let nginxFiles: [Resource] = ["log", "proxy", "public", "staff"].map {
  .embedInCode("../../../pki/nginx/\($0).conf")
}

let siteExamples: [Resource] = ["nginx/site.conf", "haproxy/site.cfg", "haproxy/vitakyc.cfg"].map {
  .embedInCode("../../../pki/\($0)")
}

let agreementTemplates: [Resource] = ["fr", "ar", "en"].map {
  .embedInCode("../../../docs/examples/agreement.\($0).txt")
}

let programs: [Target] = [
  program(
    "Programs/vitakyc",
    uses: """
      API Archives AuditLog Basics Casework Checks Compliance Crypto Dashboard Descriptors Documents
      EventLoop ExportFormat Exports Files HTTP Integrity JSON Keys Ledger Metrics Onboarding PDF PKCS11
      PhoneAttestation PictureWorker Postgres Processes Records Release Screening Systemd TLS Tables
      Tokens WORMCopy WebAssets Wording
      """, name: ignoresCase ? "Appliance" : "vitakyc", resources: nginxFiles + siteExamples),
  // It drives the appliance from outside, so it imports none of it.
  program(
    "Programs/Demo", uses: "Basics CPNG Crypto EventLoop Files HTTP JSON Postgres Processes Specimens TLS",
    name: "vitakyc-demo",
    resources: nginxFiles + agreementTemplates + [
      .embedInCode("../../../systemd/package/questionnaire.json5")
    ]),
  module("Programs/Release", uses: ""),
  module("Programs/Specimens", uses: "Basics", embeds: true),
]

// Only the program itself links dlib, which takes a minute to compile, so no unit test waits for that.
let pictureWorker: [Target] = [
  program(
    "Programs/Pictures/Worker",
    uses: """
      Basics Confinement Crypto Descriptors Dlib Evaluation FaceTemplates Faces Files Imaging JSON Jobs
      Release Systemd
      """,
    name: "vitakyc-pictures"),
  module(
    "Programs/Pictures/CardModel", uses: "Basics", exclude: ["embed", "lines.onnx", "training"], embeds: true),
  module("Programs/Pictures/CardReading", uses: "Basics CardModel Imaging JSON"),
  module("Programs/Pictures/Evaluation", uses: "Basics Confinement FaceTemplates Faces JSON"),
  module("Programs/Pictures/Faces", uses: "Imaging Quality"),
  module(
    "Programs/Pictures/Jobs",
    uses: """
      Basics CardModel CardReading Codecs Confinement Descriptors Faces Files Imaging JSON MRZReading
      Processes Quality
      """),
  module("Programs/Pictures/MRZReading", uses: "Basics Documents Imaging"),
  module("Programs/Pictures/Quality", uses: "Basics Imaging"),
  program("Tests/EndToEnd/Pictures/Probe", uses: "CConfinement Confinement", name: "ConfinementProbe"),
]

// Each test target has a folder for each module, since every one is linked anew at each change.
let testing: [Target] = [
  module("Tests/Support/NameSamples", uses: "Basics Files Screening", exclude: ["names"]),
  tests(
    "Tests/Unit",
    uses: """
      API Archives AuditLog Basics CBOR CardModel CardReading Casework Checks Codecs Confinement Crypto
      Documents Evaluation EventLoop ExportFormat Exports FaceTemplates Faces Figures Files HTTP Imaging
      Integrity JSON Jobs Keys Ledger MRZReading Metrics NameSamples Onboarding PhoneAttestation Postgres
      Records Screening Tables Tokens WORMCopy Wording
      """),
  tests(
    "Tests/Integration",
    uses: """
      API AuditLog Basics Casework Checks Compliance Crypto Dashboard Documents EventLoop ExportFormat
      Exports Figures Files Integrity JSON Keys Ledger Onboarding Postgres Records Screening Systemd
      WORMCopy Wording
      """),
]

// It has no `main` of its own, so it exists only in the build that `make fuzz` asks for.
let fuzzing: [Target] = [
  program(
    "Tests/Fuzz/Targets",
    uses: """
      Archives AuditLog Basics Codecs Crypto Documents ExportFormat Exports Files HTTP Imaging JSON Jobs
      Onboarding PhoneAttestation Quality Screening Tokens WORMCopy
      """, name: "Fuzz")
]

// Only `make bench` needs these, and every other build would link them for nothing.
let benchmarks: [Target] = [
  program(
    "Tests/Benchmarks/Fill",
    uses: "AuditLog Basics Crypto EventLoop Files Integrity JSON Onboarding Postgres Records WORMCopy"),
  program("Tests/Benchmarks/Regressions", uses: "Figures Onboarding", name: "RegressionBench"),
  program("Tests/Benchmarks/Screening", uses: "Basics Files NameSamples Screening", name: "ScreeningBench"),
]

func targets(_ targets: [Target], ifSet variable: String) -> [Target] {
  Context.environment[variable] == nil ? [] : targets
}

// The daemon is for Linux. VITAKYC_SDK leaves it out there too, to work on the SDK alone.
let isSDKAlone = Context.environment["VITAKYC_SDK"] != nil
#if os(Linux)
  let hasDaemon = !isSDKAlone
  let sdkShims: [Target] = [.systemLibrary(name: "CVitaKYC", path: "Sources/Clients/CVitaKYC")]
#else
  let hasDaemon = false
  let sdkShims: [Target] = []
#endif

// Xcode builds an app's dependencies with -suppress-warnings, which the compiler refuses beside warnings as errors.
// So a warning in the SDK is an error only when we build it alone, as the conformance suite does.
let sdk: [Target] =
  sdkShims + [
    .target(
      name: "VitaKYC", dependencies: sdkShims.map { .target(name: $0.name) }, path: "Sources/Clients/Swift",
      resources: [.copy("PrivacyInfo.xcprivacy")], swiftSettings: isSDKAlone ? strict : language)
  ]

let sdkTests: [Target] = [
  program("Tests/SDKs/Conformance/runners/swift", uses: "VitaKYC", name: "ConformanceRunner")
]

let layers = shims + platform + domain + storage + services + interfaces + programs + pictureWorker
let daemon =
  layers + testing + targets(fuzzing, ifSet: "VITAKYC_FUZZ") + targets(benchmarks, ifSet: "VITAKYC_BENCH")

let package = Package(
  name: "VitaKYC",
  platforms: [.iOS(.v15), .macOS(.v12)],
  products: [.library(name: "VitaKYC", targets: ["VitaKYC"])] + (hasDaemon ? programProducts : []),
  targets: sdk + (hasDaemon ? daemon : sdkTests),
  cxxLanguageStandard: .cxx17
)
