import Checks
import JSON
import Onboarding
import Testing

struct CaptureSourceTests {
  /// A case whose pictures would all pass, with these sources stated.
  private func verdict(selfie: String?, frames: String?) throws -> String {
    var pictured = try PicturedCase()
    var customer = try Customer()
    try customer.recordEveryStep()
    try customer.record(.selfie, ["image": customer.upload(), "sources": ["image": selfie] as JSON])
    let challenge = try customer.challenge()
    let uploads = try (0..<8).map { _ in try customer.upload() }
    try customer.record(
      .liveness, ["challenge": challenge, "frames": uploads, "sources": ["frames": frames] as JSON])
    try customer.submit()
    pictured.customer = customer
    try pictured.film(pictured.asked)
    return LivenessCheck.run(try pictured.submission, policy: FacePolicy()).verdict
  }

  @Test func livenessPassesOnlyIfEveryFaceIsFromTheCamera() throws {
    #expect(try verdict(selfie: "camera", frames: "camera") == "pass live")
    #expect(try verdict(selfie: "file", frames: "camera") == "review from_file")
    #expect(try verdict(selfie: "camera", frames: "file") == "review from_file")
    #expect(try verdict(selfie: nil, frames: "file") == "review from_file")
    #expect(try verdict(selfie: nil, frames: "camera") == "review source_not_stated")
    #expect(try verdict(selfie: "camera", frames: "not_stated") == "review source_not_stated")
  }

  @Test func eachSideKeepsItsOwnSourceInTheStoredRecord() throws {
    var customer = try Customer()
    let front = try customer.upload()
    let back = try customer.upload()
    try customer.record(.document, ["front": front, "back": back, "sources": ["back": "file"] as JSON])
    let step = try #require(try Session(record: customer.session.record).step(.document))
    #expect([front, back].map(step.source) == [.notStated, .file])
    #expect(step.warnings.isEmpty)
  }
}
