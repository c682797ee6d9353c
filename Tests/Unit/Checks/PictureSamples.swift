import Checks
import JSON
import Onboarding

/// A face as the worker describes one, at `distance` from the customer's own.
func face(distance: Double = 0, yaw: Double = 0, eyes: Double = 90) -> JSON {
  [
    "eye_distance": eyes, "yaw": yaw, "sharpness": 0.5, "glare": 0, "brightness": 0.5,
    "descriptor": [distance] + Array(repeating: 0.0, count: 127),
  ]
}

func answer(_ faces: [JSON]) -> JSON {
  [
    "source": ["width": 1600, "height": 1200] as JSON, "sharpness": 0.5, "glare": 0, "brightness": 0.5,
    "hash": "00000000000000ff", "faces": faces,
  ]
}

func look(_ faces: JSON..., with changes: KeyValuePairs<String, any JSONValue> = [:]) throws -> PictureResult
{
  .success(try Measures(answer(faces).with(changes)))
}

/// A submission whose pictures all pass, until a test replaces some.
struct PicturedCase {
  var customer: Customer
  var pictures = SubmittedPictures(otherwise: .failed)
  var sentMRZ: String?

  var asked: [Challenge.Turn] { customer.session.step(.liveness)?.challenge?.turns ?? [] }

  /// A file's digest follows from its place in the session, so cases with the same `padding` share their files.
  init(padding: Int = 0, challenges: Int = 1, uploadsFramesFirst: Bool = false) throws {
    var customer = try Customer()
    for _ in 0..<padding { try customer.upload() }
    try customer.recordEveryStep()
    let early = uploadsFramesFirst ? try (0..<8).map { _ in try customer.upload() } : nil
    // One was drawn for the step that this replaces.
    let challenge = try (0..<challenges).map { _ in try customer.challenge() }.last
    let frames = try early ?? (0..<8).map { _ in try customer.upload() }
    try customer.record(
      .liveness, ["challenge": challenge, "frames": frames, "sources": ["frames": "camera"] as JSON])
    try customer.submit()
    self.customer = customer
    pictures.models = ["faces": "model"]
    pictures.results = [
      .selfie: [try look(face(), with: ["hash": "ffffffff00000000"])],
      .document: [try look(face(distance: 0.3, yaw: 0.1)), try look()],
    ]
    try film(asked)
  }

  /// Two frames for each turn; nil is a turn that was not made. Prints of different `take`s are far apart.
  mutating func film(
    _ turns: [Challenge.Turn?], rest: Double = 0, by amount: Double = 0.2, take: String = "00"
  )
    throws
  {
    let yaws = turns.flatMap { [rest, rest + ($0 == nil ? 0 : $0 == .left ? amount : -amount)] }
    pictures.results[.liveness] = try yaws.enumerated().map { position, yaw in
      try look(face(distance: 0.2, yaw: yaw), with: ["hash": String(position).repeated(14) + take])
    }
  }

  var submission: Submission {
    get throws {
      var submission = try Submission(
        customer.session, contents: [.identity: Customer.identity, .document: ["mrz": sentMRZ]])
      submission.pictures = pictures
      return submission
    }
  }

  /// The session as it is stored once its checks have run.
  var checked: Session {
    var session = customer.session
    _ = session.keepFrameHashes(pictures.frameHashes)
    _ = session.completeChecks(Assessment([], risk: Risk([]), basis: [:], at: .noon))
    return session
  }
}

extension Finding? {
  var verdict: String { map { "\($0.result.rawValue) \($0.code)" } ?? "left out" }
}

extension CheckOutcome? {
  var verdict: String { map { "\($0.result.rawValue) \($0.cause.rawValue)" } ?? "left out" }
}
