import Basics
import Crypto
import JSON
import Onboarding
import Testing

@Suite(.database) struct UploadTests {
  private struct ConnectionLost: Error {}

  let picture = Samples.png(size: 700_000)
  let customer: Customer
  let upload: String
  var site: Appliance { customer.site }

  init() async throws {
    customer = try await Appliance().newcomer().begin()
    upload = try await customer.createUpload(length: picture.count)
  }

  @Test func anUploadResumesAtAnyByteOnAnyAppliance() async throws {
    let phones = [customer, customer.at(try await Appliance("second"))]
    let cuts = [0, 1, 2, 11, 65_537, 262_144, 262_145, picture.count - 1, picture.count]
    for turn in cuts.indices.dropLast() {
      #expect(try await customer.entries("upload.completed") == [])
      try await phones[turn % 2].append(picture[cuts[turn]..<cuts[turn + 1]], to: upload, at: cuts[turn])
      #expect(try await customer.offset(of: upload) == cuts[turn + 1])
    }
    try await customer.append([], to: upload, at: picture.count)
    #expect(try await customer.entries("upload.completed").count == 1)
    #expect(try await customer.submitted(upload) == picture)
    #expect(try await customer.session().evidence(upload)?.sha256 == .sha256(picture))
  }

  @Test func bytesAtAnotherOffsetAreRefused() async throws {
    try await customer.append(picture[..<1000], to: upload, at: 0)
    for offset in [0, 999, 1001] {
      await expectRefusal(.wrongUploadOffset(expected: 1000)) {
        try await customer.append(picture[offset..<2000], to: upload, at: offset)
      }
    }
    #expect(try await customer.offset(of: upload) == 1000)
  }

  @Test func aCutRequestKeepsWhatArrived() async throws {
    await #expect(throws: ConnectionLost.self) {
      try await customer.append(picture[..<300_001], to: upload, at: 0) { throw ConnectionLost() }
    }
    try await expectResumption(from: 300_001)
  }

  @Test func aCutRequestWithAChecksumKeepsNothing() async throws {
    await #expect(throws: ConnectionLost.self) {
      try await customer.append(picture[..<600_000], to: upload, at: 0, checksum: checksum(of: picture)) {
        throw ConnectionLost()
      }
    }
    try await expectResumption(from: 0)
  }

  @Test func aWrongChecksumKeepsNothingOfItsRequest() async throws {
    try await customer.append(picture[..<1000], to: upload, at: 0, checksum: checksum(of: picture[..<1000]))
    let zeros = Bytes(repeating: 0, count: picture.count - 1000)
    await expectRefusal(.checksumMismatch) {
      try await customer.append(zeros, to: upload, at: 1000, checksum: checksum(of: picture[1000...]))
    }
    try await expectResumption(from: 1000)
  }

  @Test func aRetryFencesTheRequestThatHangs() async throws {
    let stale = picture[..<300_000]
    await expectRefusal(.uploadTakenOver) {
      try await customer.append(stale, to: upload, at: 0, checksum: checksum(of: stale)) {
        try await customer.append(picture[..<400_000], to: upload, at: 0)
      }
    }
    try await expectResumption(from: 400_000)
  }

  @Test func noByteGoesPastTheDeclaredLength() async throws {
    await expectRefusal(.uploadOverrun(room: picture.count)) {
      try await customer.append(picture + [0], to: upload, at: 0)
    }
    #expect(try await customer.entries("upload.completed") == [])
  }

  @Test func anUploadCannotBeDeletedWhileAStepNamesIt() async throws {
    let front = try await customer.complete(.document).front
    await expectRefusal(.uploadInUse(step: .document)) { try await customer.delete(front) }
    try await customer.complete(.document).delete(front)
    await expectRefusal(.uploadUnknown(field: "front")) {
      try await customer.record(.document, ["front": front])
    }
  }

  @Test func anotherSessionsUploadDoesNotExist() async throws {
    let other = try await site.newcomer(login: customer.login).begin()
    await expectRefusal(.noSuchUpload) { try await other.offset(of: upload) }
    await expectRefusal(.noSuchUpload) { try await other.append(picture[..<1000], to: upload, at: 0) }
    await expectRefusal(.noSuchUpload) { try await other.delete(upload) }
    #expect(try await customer.offset(of: upload) == 0)
  }

  @Test func aDeletedOrRefusedUploadGivesItsRoomBack() async throws {
    let customer = customer.at(site.reloaded { $0.policy.limits.sessionUploads = 1 })
    await expectRefusal(.sessionFull(bytes: 200 << 20, uploads: 1)) { try await customer.upload() }
    try await customer.delete(upload)
    await expectRefusal(.unsupportedFile) { try await customer.upload("not a picture".bytes) }
    await expectRefusal(.tooManyPixels(megapixels: 110)) {
      try await customer.upload(Samples.png(side: 20_000))
    }
    try await customer.upload()
    #expect(try await customer.session().evidence.count == 1)
  }

  @Test func theSweepRemovesAnUnfinishedUploadADayAfterItsDraft() async throws {
    try await customer.append(picture[..<1000], to: upload, at: 0)
    let finished = try await customer.upload()
    site.bank.skip(.days(8) - .minutes(10))
    try await site.sweep()
    #expect(try await site.bank.count("evidence WHERE upload = \(upload)") == 1)
    site.bank.skip(.minutes(10))
    try await site.sweep()
    #expect(
      try await site.bank.column("SELECT upload FROM evidence UNION SELECT id FROM uploads") == [finished])
  }

  @Test func aFileThatNoStepNamesGoesOnceTheCaseIsChecked() async throws {
    let spare = try await customer.upload()
    let front = try await customer.finish().front
    try await site.sweep()
    #expect(try await site.bank.column("SELECT upload FROM evidence") == [front])
    #expect(try await customer.entries("checks.completed").map { $0.data["discarded"].strings } == [[spare]])
    await expectRefusal(.noSuchEvidence) { try await customer.download(spare) }
    try await site.expectCleanAudit()
  }

  private func checksum(of bytes: some Collection<UInt8>) -> String {
    "sha256 " + Digest.sha256(Array(bytes)).base64
  }

  private func expectResumption(from offset: Int) async throws {
    #expect(try await customer.offset(of: upload) == offset)
    try await customer.append(picture[offset...], to: upload, at: offset)
    #expect(try await customer.submitted(upload) == picture)
  }
}
