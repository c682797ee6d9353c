import Basics
import Checks
import EventLoop
import Onboarding
import PictureWorker
import Records

/// Takes a session's pictures from the database to the worker.
package struct SessionPictures {
  /// Runs the job of one picture, and gives it its deadline.
  typealias Scheduler = ((Deadline) async throws -> PictureResult) async throws -> PictureResult

  /// Above the worker's own limit on a job, and below a proxy's on a request.
  private static let renditionTime = Duration.seconds(30)

  package let worker: PictureWorker
  package let stored: StoredSession
  package let loop: EventLoop
  private let uploads: Uploads

  /// The worker is shared out by customer, since one can open several sessions.
  package var owner: String { stored.session.owner }

  init(_ worker: PictureWorker, for stored: StoredSession, uploads: Uploads, on loop: EventLoop) {
    self.worker = worker
    self.stored = stored
    self.uploads = uploads
    self.loop = loop
  }

  /// Warnings about a step's pictures, while the customer can still take them again. A failure here loses only
  /// the warnings: the checks analyse the same pictures later.
  package func warnings(about input: StepInput, in session: Session) async -> [String] {
    let files = input.uploads.compactMap { session.evidence($0.id) }
    let looks = try? await unlessUnavailable {
      try await worker.queues.advise(owner, on: loop, within: worker.settings.adviceTime) { deadline in
        let inTime: Scheduler = { try await $0(deadline) }
        return input.name == .selfie
          ? [try await measure(source(of: files[0]), as: .selfie, by: inTime)]
          : try await measure(sides: files, readingMRZ: false, by: inTime)
      }
    }
    if looks?.contains(where: \.wasJudged) != true { PictureMetrics.skippedAdvice.add() }
    return Flaw.warnings(about: input.name, looks ?? [])
  }

  /// The picture as a JPEG for staff. Throws a `PictureFault` if the worker gives none.
  package func rendition(of picture: PictureSource, side: Int, page: Int) async throws
    -> PictureWorker.Rendition
  {
    try await unlessUnavailable {
      try await worker.queues.show(owner, on: loop, within: Self.renditionTime) { deadline in
        try await worker.convert(picture, side: side, page: page, on: loop, until: deadline).get()
      }
    }
  }

  package func source(of file: Evidence) -> PictureSource {
    PictureSource(size: file.size) { try await uploads.read(file, in: stored, $0) }
  }

  func measure(
    _ picture: PictureSource, as subject: PictureWorker.Subject, faces: Bool = true, mrz: Bool = false,
    by scheduler: Scheduler
  ) async throws -> PictureResult {
    try await scheduler { deadline in
      try await worker.measure(picture, as: subject, faces: faces, mrz: mrz, on: loop, until: deadline)
    }
  }

  /// The back is searched only for what the front did not have. `everyFace` searches it for a face all the
  /// same, since it may be another person's.
  func measure(sides: [Evidence], readingMRZ: Bool, everyFace: Bool = false, by scheduler: Scheduler)
    async throws -> [PictureResult]
  {
    var looks: [PictureResult] = []
    for side in sides {
      let hasFace = looks.first?.face?.isSure == true
      let hasMRZ = looks.first?.measures?.hasMRZ == true
      looks.append(
        try await measure(
          source(of: side), as: hasFace ? .reverse : .document, faces: everyFace || !hasFace,
          mrz: readingMRZ && !hasMRZ, by: scheduler))
    }
    return looks
  }

  /// For work that a person waits for: it gives up at once if the worker is stalled or has no free slot.
  private func unlessUnavailable<Value>(_ work: () async throws -> Value) async throws -> Value {
    guard !worker.isStalled else { throw PictureFault.unavailable }
    do { return try await work() } catch is TimedOut { throw PictureFault.unavailable }
  }
}
