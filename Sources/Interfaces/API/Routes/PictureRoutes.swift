import Basics
import Casework
import Checks
import HTTP
import JSON
import Onboarding
import PictureWorker

/// A case's pictures as any browser can show them.
enum PictureRoutes {
  /// Upload ids start with `upl_`, so none can have this name.
  private static let chip = "chip"

  static var all: [Route] {
    [
      Route(
        "GET", "\(CaseRoutes.base)/{id}/pictures/{name}", .caseReader, query: ["side", "page", "card"],
        picture)
    ]
  }

  private static func picture(_ call: Call) async throws -> Response {
    let form = call.query()
    let side = form.optional("side") { try $0.asDigits(in: 64...4096) } ?? 2048
    let page = form.optional("page") { try $0.asDigits(in: 1...9999) } ?? 1
    try form.check()
    let isCard = try call.flag("card")
    let name = call.parameters[1]
    let picture: Cases.Picture = isCard ? .card(in: name) : name == chip ? .chipPortrait : .upload(name)
    let rendition: PictureWorker.Rendition
    do {
      rendition = try await call.useCases.cases.picture(
        picture, of: call.id, side: side, page: page, by: call.actor)
    } catch let fault as PictureFault {
      throw refusal(for: fault, page: page)
    }
    let headers: Headers = [
      "Content-Type": MediaType.jpeg.rawValue, "X-Page-Count": String(rendition.pageCount),
      "Content-Security-Policy": "sandbox; default-src 'none'",
    ]
    return Response(status: 200, headers: headers, body: .bytes(rendition.jpeg))
  }

  private static func refusal(for fault: PictureFault, page: Int) -> Refusal {
    switch fault {
    case .noWorker, .unavailable: .pictureWorkerUnavailable
    case .unreadable where page > 1: Refusal.noSuchPage
    case .unreadable: Refusal.pictureCorrupt
    case .unsupported: Refusal.pictureUnsupported
    case .failed: Refusal.pictureFailed
    }
  }
}
