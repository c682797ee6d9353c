import Files
import JSON
import Testing

/// Public test data, read where it lies beside the checkout.
enum Vectors {
  static let folder = Path(#filePath).parent.parent.parent.parent.parent / "shared/vectors"

  static func bytes(_ name: String) throws -> [UInt8] { try (folder / name).read() }
  static func text(_ name: String) throws -> String { try (folder / name).readText() }
  static func json(_ name: String) throws -> JSON { try JSON(parsing: bytes(name)) }
}

extension Trait where Self == ConditionTrait {
  static var needsVectors: Self { .enabled(if: Vectors.folder.isFolder, "../shared/vectors is not there") }
}
