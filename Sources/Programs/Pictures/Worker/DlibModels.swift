import Basics
import Crypto
import Dlib
import Faces
import Files
import Imaging
import JSON

/// dlib's two models, from the folder where the operator put them.
struct DlibModels: FaceModel {
  /// The thresholds hold for these weights only, and dlib's reader trusts what it reads.
  private struct ModelFile: JSONValue {
    let name: String
    let sha256: String

    var json: JSON { ["name": name, "sha256": sha256] }

    func verified(in folder: Path) throws -> Bytes {
      let content = try (folder / name).read(limit: 64 << 20)
      let found = Digest.sha256(content).hex
      guard found == sha256 else {
        throw Failure("\(folder / name) has the SHA-256 digest \(found), and should have \(sha256)")
      }
      return content
    }
  }

  private static let landmarks = ModelFile(
    name: "shape_predictor_5_face_landmarks.dat",
    sha256: "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888")
  private static let resNet = ModelFile(
    name: "dlib_face_recognition_resnet_model_v1.dat",
    sha256: "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30")

  static let description: JSON = ["model": "dlib-resnet-v1", "models": [landmarks, resNet]]

  private let locator: FaceLocator
  private let network: FaceNetwork

  /// Nil if the folder holds neither file.
  init?(in folder: Path) throws {
    guard [Self.landmarks, Self.resNet].contains(where: { (folder / $0.name).exists }) else { return nil }
    network = FaceNetwork(model: try Self.resNet.verified(in: folder))
    locator = FaceLocator(landmarkModel: try Self.landmarks.verified(in: folder))
  }

  func sightings(in picture: Grey) -> [Sighting] {
    locator.faces(in: picture).map { Sighting(centre: $0.centre, side: $0.side, confidence: $0.confidence) }
  }

  func landmarks(in picture: Grey, around centre: Point, side: Double) -> [Point] {
    locator.landmarks(in: picture, around: centre, side: side)
  }

  func template(of chip: Picture) -> [Double] { network.template(of: chip) }
}
