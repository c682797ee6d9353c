import Basics
import Crypto

/// Every form in which a PKI team hands over certificates, keys, requests and revocation lists.
func fuzzCertificates(_ input: Bytes) {
  guard let file = try? PKIFile(input, passphrase: "essai") else { return }
  for certificate in file.certificates {
    _ = (certificate.names, certificate.subject, certificate.issuer, certificate.start, certificate.expiry)
    _ = (certificate.publicKey?.pin, certificate.chain(among: file.certificates), certificate.allows(.client))
    _ = file.keys.map(certificate.matches)
  }
  for list in file.revocationLists {
    _ = (list.issuer, list.issued, list.nextUpdate, list.count, list.isDelta)
    _ = file.certificates.map(list.isSigned)
  }
  _ = (file.requests.map(\.publicKey?.pin), file.publicKeys.map(\.pin))
}
