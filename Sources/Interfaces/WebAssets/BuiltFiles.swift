// The web journey and the console, built into the daemon so that it serves them with no files beside it. The
// `embed` script builds them, and this file unpacks them.
import Basics
import Files

/// What `Sources/Clients/Web/build` made, by path. It is empty if the program was built without esbuild.
package func builtFiles() -> [String: Bytes] {
  let lines = embedded.description.bytes.split(separator: .newline).map { $0.split(separator: 0x20) }
  return Dictionary(uniqueKeysWithValues: lines.map { ($0[0].text, Base64.standard.decode($0[1]) ?? []) })
}

/// The same from a folder, to work on the pages without building the program.
package func builtFiles(in folder: Path) throws -> [String: Bytes] {
  var files: [String: Bytes] = [:]
  for name in try folder.children() {
    if (folder / name).isFolder {
      for (path, content) in try builtFiles(in: folder / name) { files["\(name)/\(path)"] = content }
    } else {
      files[name] = try (folder / name).read()
    }
  }
  return files
}
