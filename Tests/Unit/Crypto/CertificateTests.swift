import Basics
import Crypto
import Testing

struct CertificateTests {
  private let authority = TLSIdentity.newAuthority(named: "Test CA", lifetime: .days(1))

  private func issue(_ name: String, by issuer: TLSIdentity? = nil) -> TLSIdentity {
    (issuer ?? authority).issue(names: [AlternativeName(name)!], lifetime: .days(1))
  }

  @Test func onlyTheAuthoritysUnrevokedCertificatesAreAdmitted() {
    let kept = issue("kept.example").certificate
    let revoked = issue("revoked.example").certificate
    let namesake = issue("kept.example", by: .newAuthority(named: "Test CA", lifetime: .days(1))).certificate
    let list = authority.revoking([revoked], after: nil, lifetime: .days(1))
    let trust = Trust(authorities: [authority.certificate], revocations: [list])
    #expect(trust.objection(to: kept, through: []) == nil)
    #expect(trust.objection(to: revoked, through: []) == "certificate revoked")
    #expect(trust.objection(to: namesake, through: []) != nil)
    #expect(kept.isIssued(by: authority.certificate) && !namesake.isIssued(by: authority.certificate))
  }

  @Test func aStaleRevocationListStillRevokes() {
    let kept = issue("kept.example").certificate
    let revoked = issue("revoked.example").certificate
    let first = authority.revoking([revoked], after: nil, lifetime: .days(1))
    let stale = authority.revoking([], after: first, lifetime: .seconds(-60))
    let lenient = Trust(authorities: [authority.certificate], revocations: [stale])
    let strict = Trust(authorities: [authority.certificate], revocations: [stale], refusesStaleLists: true)
    #expect(lenient.objection(to: kept, through: []) == nil)
    #expect(lenient.objection(to: revoked, through: []) == "certificate revoked")
    #expect(strict.objection(to: kept, through: []) == "CRL has expired")
  }

  @Test func aBundleIsReadInAnyOrderAndNeverInPart() throws {
    let server = issue("Server.Example")
    let bundle = authority.certificate.pem + server.key.pem + server.certificate.pem
    let file = try PKIFile(bundle)
    let identity = try #require(TLSIdentity(chain: file.certificates, key: file.keys[0]))
    #expect(identity.certificate.names == ["server.example"] && identity.intermediates.count == 1)
    #expect(throws: Failure.self) { try PKIFile(Bytes(bundle.dropLast(100))) }
  }

  @Test func aProtectedKeyNeedsItsPassphrase() throws {
    let pem = authority.key.pem(under: "right")
    #expect(try PKIFile(pem).isLocked && PKIFile(pem, passphrase: "wrong").isLocked)
    #expect(try authority.certificate.matches(PKIFile(pem, passphrase: "right").keys[0]))
  }

  @Test(arguments: ["", "a b", "a,DNS:b", "é.example"])
  func aNameCannotAddAnother(text: String) { #expect(AlternativeName(text) == nil) }
}
