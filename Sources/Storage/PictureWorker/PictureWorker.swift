// The client of the picture worker, a separate process behind a Unix socket. `PictureWorker` sends it one `Job` for
// each picture, and `PictureQueues` shares it fairly between cases, customers and staff.
import Basics
import Checks
import EventLoop
import JSON
import Synchronization
import Systemd

/// The client of `vitakyc-pictures`, which decodes pictures so that the daemon never has to.
package final class PictureWorker: Sendable {
  package struct Settings: Sendable {
    package let socket: String
    /// The slots in each of the queues: cases, customers and staff.
    package var jobs = 2
    /// The time allowed for all the pictures of one case, not counting time in a queue.
    package var checkTime = Duration.seconds(60)
    /// How long a customer's step may wait for its warnings.
    package var adviceTime = Duration.seconds(3)

    package init(socket: String) { self.socket = socket }
  }

  package struct Status: Sendable {
    /// Nil if the worker has no face model.
    package let faceModel: String?
    package let mrzModel: String?
    /// Nil if the worker cannot read a CIN.
    package let cardModel: String?
    package let drawsPDF: Bool

    package var models: JSON { ["faces": faceModel, "mrz": mrzModel, "card": cardModel] }
  }

  package enum Subject: String, Sendable, JSONValue {
    case document, selfie, frame, portrait
    /// The other side of a document whose portrait has been found. It is searched only for a large face.
    case reverse

    /// How to search a document's next side, after these.
    package static func side(after earlier: [PictureResult]) -> Subject {
      earlier.first?.face?.isSure == true ? .reverse : .document
    }
  }

  package struct Rendition: Sendable {
    package let jpeg: Bytes
    package let pageCount: Int
  }

  package let settings: Settings
  package let queues: PictureQueues
  private let journal: Journal?
  private let stall = Atomic(false)
  private let knownModels = Mutex<JSON?>(nil)

  package init(_ settings: Settings, journal: Journal?) {
    self.settings = settings
    self.journal = journal
    queues = PictureQueues(places: settings.jobs)
  }

  /// The worker accepts connections but answers none. Callers skip it until `probe` gets an answer.
  package var isStalled: Bool { stall.load(ordering: .relaxed) }

  /// As of the worker's last answer to `status`.
  package var models: JSON? { knownModels.withLock { $0 } }

  package func probe(on loop: EventLoop) async {
    _ = try? await status(on: loop, until: .after(settings.checkTime))
  }

  /// Throws a `Failure` that says why the worker cannot be used.
  package func status(on loop: EventLoop, until deadline: Deadline) async throws -> Status {
    do {
      let answer = try await Job(["job": "status"]).run(at: settings.socket, on: loop, until: deadline).head
      guard answer["protocol"].integer == 1 else {
        throw Failure("it speaks another version of the protocol")
      }
      // A model's name goes into the audit log, so it is checked first.
      func model(of ability: String, named name: String) throws -> String? {
        guard answer[ability].bool == true else { return nil }
        return answer[name].isNull ? "unnamed" : try answer[name].asIdentifier()
      }
      let status = try Status(
        faceModel: model(of: "faces", named: "model"), mrzModel: model(of: "mrz", named: "mrz_model"),
        cardModel: model(of: "card", named: "card_model"), drawsPDF: answer["pdf"].bool == true)
      knownModels.withLock { $0 = status.models }
      stall.store(false, ordering: .relaxed)
      PictureMetrics.note(status)
      return status
    } catch {
      let problem = "the picture worker cannot be used: \(error is Form.Invalid ? Job.nonsense : error)"
      stall.store(deadline.hasPassed, ordering: .relaxed)
      PictureMetrics.note(nil)
      journal?.recordSparingly(.error, "pictures.unavailable", problem)
      throw Failure(problem)
    }
  }

  /// The worker's faults are part of the result. Only an error from reading the picture is thrown.
  package func measure(
    _ picture: PictureSource, as subject: Subject, on loop: EventLoop, until deadline: Deadline
  ) async throws -> PictureResult {
    // All is read at once, whichever document is expected, so that one measure serves for every later question.
    let reads = subject == .document || subject == .reverse
    // Nothing rests on how well a frame was taken, and judging it is a tenth of its cost.
    let judges = subject != .frame
    let job = Job(
      ["job": "measure", "subject": subject, "quality": judges, "faces": true, "mrz": reads, "card": reads],
      picture)
    return try await perform(job, on: loop, until: deadline) { try Measures($0.head, withExposure: judges) }
  }

  /// The worker's faults are part of the result. Only an error from reading the picture is thrown. With `corners`, the
  /// JPEG is the card that lies between them, straightened.
  package func convert(
    _ picture: PictureSource, side: Int, page: Int, corners: JSON?, on loop: EventLoop,
    until deadline: Deadline
  ) async throws -> Result<Rendition, PictureFault> {
    let job = Job(
      ["job": "convert", "longest": side, "page": page, "corners": corners], picture, largestBody: 16 << 20)
    return try await perform(job, on: loop, until: deadline) { answer in
      guard answer.body.starts(with: [0xFF, 0xD8, 0xFF]) else { throw Job.nonsense }
      let pages = answer.head["pages"]
      return Rendition(jpeg: answer.body, pageCount: pages.isNull ? 1 : try pages.asInteger(in: 1...1 << 30))
    }
  }

  private func perform<Value>(
    _ job: Job, on loop: EventLoop, until deadline: Deadline, read: (Job.Answer) throws -> Value
  ) async throws -> Result<Value, PictureFault> {
    let start = Deadline.now
    do {
      let answer = try await job.run(at: settings.socket, on: loop, until: deadline)
      guard let value = try? read(answer) else { throw Job.nonsense }
      PictureMetrics.note(job.name, "done", since: start)
      return .success(value)
    } catch let mishap as Job.Mishap {
      // A timeout marks the worker as stalled only if the job had longer than a step's short wait or one turn.
      let isLate = deadline.hasPassed && deadline - start <= max(settings.adviceTime, PictureQueues.turnTime)
      PictureMetrics.note(job.name, isLate ? "late" : mishap.fault.rawValue, since: start)
      if mishap.fault == .failed && !isLate {
        journal?.recordSparingly(.warning, "pictures.failed", "the picture worker failed a job: \(mishap)")
      }
      return .failure(mishap.fault)
    }
  }
}
