import Basics
import Files
import Keys
import Ledger
import WORMCopy

/// The WORM folders that a restore reads, each verified from its first entry to its last checkpoint.
package struct WORMBranches {
  package private(set) var folders: [WORMFolder] = []
  /// What is wrong with files whose entries were found elsewhere.
  package private(set) var damage: [String] = []

  /// Throws if a folder is damaged, and neither the database nor another folder has the entries that it lacks.
  package init(_ paths: [Path], keys: Keyring, database: LogReader, mendingIn workFolder: Path) async throws {
    let readings = paths.map { DamagedFolder($0, keys: keys) }
    for (number, path) in paths.enumerated() {
      let found = Result {
        let folder = try WORMFolder(path, keys: keys)
        try folder.verify()
        return folder
      }
      var mended: WORMFolder?
      // A zero byte in the last file looks like the torn tail of a crash, and would hide all that follows it.
      if let reading = readings[number], (try? found.get())?.frontier.size ?? 0 < reading.checkpoint.tree.size
      {
        let standIns = workFolder / "\(number)"
        try standIns.createFolder()
        mended = try await reading.mended(with: database.spareLines, in: standIns)
        for case let other? in readings where mended == nil && other.path != path {
          mended = try await reading.mended(with: other.spareLines, in: standIns)
        }
      }
      folders.append(try mended ?? found.get())
      switch found {
      case .success where mended == nil: break
      case .success(let folder): damage.append("\(path) cannot be read from entry \(folder.frontier.size) on")
      case .failure(let error): damage.append("\(error)")
      }
    }
  }
}
