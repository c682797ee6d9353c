import EventLoop
import PictureWorker
import Store

extension Doctor {
  /// The appliance serves without its worker, so nothing here is a failure that should hold up an upgrade.
  mutating func examinePictureWorker(on loop: EventLoop) async {
    guard let settings = configuration.pictures else { return }
    let start = "run \"systemctl enable --now vitakyc-pictures.socket\", and read that service's journal"
    await check("pictures", fix: start) {
      let status: PictureWorker.Status
      do {
        status = try await PictureWorker(settings, journal: nil).status(on: loop, until: .after(.seconds(15)))
      } catch {
        return .warn("\(error)", fix: start)
      }
      guard let model = status.faceModel else {
        return .warn(
          "the picture worker has no models, so face_match and liveness will not run",
          fix: "put the models in \(PictureProgram.installedModels), and restart vitakyc-pictures")
      }
      return status.drawsPDF
        ? .pass("the picture worker answers, and compares faces with \(model)")
        : .warn(
          "the picture worker cannot open a PDF", fix: "install poppler-utils, and restart vitakyc-pictures")
    }
  }
}
