import Basics
import Checks
import HTTP
import JSON
import Onboarding
import PictureWorker
import Store

/// A case's pictures as any browser can show them.
enum PictureRoutes {
  /// Upload ids start with `upl_`, so none can have this name.
  private static let chip = "chip"

  static var all: [Route] {
    [Route("GET", "\(CaseRoutes.base)/{id}/pictures/{name}", .caseReader, query: ["side", "page"], picture)]
  }

  private static func picture(_ call: Call) async throws -> Response {
    let form = call.query()
    let side = form.optional("side") { try $0.asDigits(in: 64...4096) } ?? 2048
    let page = form.optional("page") { try $0.asDigits(in: 1...9999) } ?? 1
    try form.check()
    let (stored, name) = (try await call.submittedSession(), call.parameters[1])
    let file = name == chip ? nil : try CaseRoutes.file(name, of: stored)
    guard page == 1 || file?.mediaType == .pdf else { throw Refusal(.notFound, "A picture has one page.") }
    guard let worker = call.api.checker.pictureWorker else {
      throw Refusal(.noPictureWorker, "This appliance has no picture worker; download the evidence instead.")
    }
    let desk = PictureDesk(worker, for: stored, on: call.api.lane)
    let source = if let file { desk.source(of: file) } else { try await portrait(in: stored, call) }
    let rendition: PictureWorker.Rendition
    do { rendition = try await desk.rendition(of: source, side: side, page: page) } catch let fault
      as PictureFault
    {
      throw refusal(for: fault, page: page)
    }
    let seen: JSON = [
      "upload": file?.id, "step": file == nil ? StepName.nfc : nil, "as": MediaType.jpeg,
      "page": file?.mediaType == .pdf ? page : nil,
    ]
    try await CaseRoutes.audit("evidence.viewed", of: stored, seen, call)
    let headers: Headers = [
      "Content-Type": MediaType.jpeg.rawValue, "X-Page-Count": String(rendition.pageCount),
      "Content-Security-Policy": "sandbox; default-src 'none'",
    ]
    return Response(status: 200, headers: headers, body: .bytes(rendition.jpeg))
  }

  private static func portrait(in stored: StoredSession, _ call: Call) async throws -> PictureSource {
    let content = try await call.sessions.content(of: .nfc, in: stored, orEarlier: true)
    guard let group = content?["dg2"].string.flatMap({ Base64.standard.decode($0.utf8) }) else {
      throw Refusal(.notFound, "The case has no portrait from a chip.")
    }
    return PictureSource(group)
  }

  private static func refusal(for fault: PictureFault, page: Int) -> Refusal {
    switch fault {
    case .noWorker, .unavailable: .unavailable("The picture worker is down or busy; try again shortly.")
    case .unreadable where page > 1: Refusal(.notFound, "The PDF has no such page, or it cannot be drawn.")
    case .unreadable: Refusal(.unreadablePicture, "The file is corrupt, or has too many pixels.")
    case .unsupported: Refusal(.unreadablePicture, "The picture worker cannot draw this type of file.")
    case .failed: Refusal(.unreadablePicture, "The picture worker failed on this file.")
    }
  }
}
