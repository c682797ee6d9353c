import Basics
import Checks
import EventLoop
import Onboarding
import PictureWorker

/// Takes a session's pictures from the database to the worker.
package struct PictureDesk {
  /// Above the worker's own limit on a job, and below a proxy's on a request.
  private static let renditionTime = Duration.seconds(30)

  let worker: PictureWorker
  let stored: StoredSession
  let lane: Store.Lane

  package init(_ worker: PictureWorker, for stored: StoredSession, on lane: Store.Lane) {
    (self.worker, self.stored, self.lane) = (worker, stored, lane)
  }

  /// What the customer should know of a step's pictures while they can still take them again. Whatever goes wrong
  /// here costs only the advice: the checks meet the same pictures later.
  package func warnings(about input: StepInput, in session: Session) async -> [String] {
    let deadline = Deadline.after(worker.settings.adviceTime)
    let files = input.uploads.compactMap { session.evidence($0.id) }
    let looks = try? await forPerson(until: deadline) {
      input.name == .selfie
        ? [try await measure(files[0], as: .selfie, until: deadline)]
        : try await measure(sides: files, readingMRZ: false, until: deadline)
    }
    if looks?.contains(where: \.wasJudged) != true { PictureMetrics.skippedAdvice.add() }
    return Flaw.warnings(about: input.name, looks ?? [])
  }

  /// Throws a `PictureFault` if there is none to be had.
  package func rendition(of picture: PictureSource, side: Int, page: Int) async throws
    -> PictureWorker.Rendition
  {
    let deadline = Deadline.after(Self.renditionTime)
    return try await forPerson(until: deadline) {
      try await worker.convert(picture, side: side, page: page, on: lane.loop, until: deadline).get()
    }
  }

  package func source(of file: Evidence) -> PictureSource {
    PictureSource(size: file.size) { try await lane.uploads.read(file, in: stored, $0) }
  }

  func measure(_ file: Evidence, as subject: PictureWorker.Subject, until deadline: Deadline) async throws
    -> Look
  {
    try await worker.measure(source(of: file), as: subject, on: lane.loop, until: deadline)
  }

  /// The back is searched only for what the front did not have, but for `everyFace`: it may be another person's.
  func measure(sides: [Evidence], readingMRZ: Bool, everyFace: Bool = false, until deadline: Deadline)
    async throws -> [Look]
  {
    var looks: [Look] = []
    for side in sides {
      let (hasFace, hasMRZ) = (looks.first?.face?.isSure == true, looks.first?.measures?.hasMRZ == true)
      looks.append(
        try await worker.measure(
          source(of: side), as: hasFace ? .reverse : .document, faces: everyFace || !hasFace,
          mrz: readingMRZ && !hasMRZ, on: lane.loop, until: deadline))
    }
    return looks
  }

  private func forPerson<Value>(until deadline: Deadline, _ work: () async throws -> Value) async throws
    -> Value
  {
    guard !worker.isStalled else { throw PictureFault.unavailable }
    do { return try await worker.forPeople.pass(on: lane.loop, until: deadline, work) } catch is TimedOut {
      throw PictureFault.unavailable
    }
  }
}
