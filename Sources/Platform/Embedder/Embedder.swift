// A build plugin, and no part of any program. `WebAssets`, `Specimens` and `CardModel` use it to carry their files.
import Foundation
import PackagePlugin

/// Runs a target's `embed` script, which builds its files into the program: web pages, pictures or a model.
@main
struct Embedder: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
    let files = FileManager.default
    let folder = target.directoryURL
    let isWeb = target.name == "WebAssets"
    let sources = isWeb ? context.package.directoryURL.appending(path: "Sources/Clients/Web") : folder
    let inputs = try files.subpathsOfDirectory(atPath: sources.path).map { sources.appending(path: $0) }
    let searched = ProcessInfo.processInfo.environment["PATH"] ?? "/usr/bin:/bin"
    // It is an argument, so that installing esbuild later makes the command run again.
    let hasBundler = searched.split(separator: ":").contains {
      files.isExecutableFile(atPath: "\($0)/esbuild")
    }
    let output = context.pluginWorkDirectoryURL.appending(path: "Embedded.swift")
    return [
      .buildCommand(
        displayName: hasBundler || !isWeb
          ? "Embedding \(target.name)" : "Leaving the web pages out: esbuild is not installed",
        executable: folder.appending(path: "embed"), arguments: [output.path, hasBundler ? "all" : "none"],
        environment: ["PATH": searched], inputFiles: inputs.filter { !$0.hasDirectoryPath },
        outputFiles: [output])
    ]
  }
}
