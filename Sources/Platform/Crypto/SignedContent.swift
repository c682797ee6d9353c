import Basics
import COpenSSL

/// A CMS SignedData that carries its content. Whether its signer deserves trust is the caller's question.
package struct SignedContent: Sendable {
  /// The content's object identifier, dotted.
  package let type: String
  package let content: Bytes
  /// Nil unless the signature is that of a certificate which the structure carries.
  package let signer: Certificate?

  /// Nil for anything else, such as a `.p7b`, which has no content.
  package init?(_ der: Bytes) {
    guard let message = reading(der, { d2i_CMS_bio($0, nil) }) else { return nil }
    defer {
      CMS_ContentInfo_free(message)
      ERR_clear_error()
    }
    guard OBJ_obj2nid(CMS_get0_type(message)) == NID_pkcs7_signed,
      let octets = CMS_get0_content(message)?.pointee
    else { return nil }
    type = dotted(CMS_get0_eContentType(message))
    content = Bytes(
      UnsafeBufferPointer(start: ASN1_STRING_get0_data(octets), count: Int(ASN1_STRING_length(octets))))
    signer = Self.verifiedSigner(of: message, type: type)
  }

  private static func verifiedSigner(of message: OpaquePointer, type: String) -> Certificate? {
    let signers = CMS_get0_SignerInfos(message)
    // Each signer costs a verification, and the sender chooses how many there are.
    guard (1...4).contains(signers_count(signers)) else { return nil }
    let first = signer_at(signers, 0)
    findCertificate(of: first, in: message)
    guard CMS_verify(message, nil, nil, nil, nil, UInt32(CMS_NO_SIGNER_CERT_VERIFY | CMS_BINARY)) == 1 else {
      return nil
    }
    var certificate: OpaquePointer?
    var digest: UnsafeMutablePointer<X509_ALGOR>?
    CMS_SignerInfo_get0_algs(first, nil, &certificate, &digest, nil)
    guard certificate != nil, ![NID_md4, NID_md5].contains(OBJ_obj2nid(digest?.pointee.algorithm)) else {
      return nil
    }
    // The type beside the content is not signed, and OpenSSL does not compare it with the one that is.
    if let signed = CMS_signed_get0_data_by_OBJ(first, OBJ_nid2obj(NID_pkcs9_contentType), -3, V_ASN1_OBJECT),
      dotted(OpaquePointer(signed)) != type
    {
      return nil
    }
    X509_up_ref(certificate)
    return Certificate(taking: certificate)
  }

  /// Malaysian passports name the certificate's issuer with its parts in another order, which OpenSSL takes
  /// for another name.
  private static func findCertificate(of signer: OpaquePointer?, in message: OpaquePointer) {
    var issuer: OpaquePointer?
    var serial: UnsafeMutablePointer<ASN1_INTEGER>?
    guard CMS_SignerInfo_get0_signer_id(signer, nil, &issuer, &serial) == 1, issuer != nil else { return }
    let carried = CMS_get1_certs(message)
    defer { certificates_free_all(carried) }
    let parts = describe(name: issuer).split(separator: ",").sorted()
    let found = Certificate.all(sharing: carried).first {
      ASN1_INTEGER_cmp(serial, X509_get0_serialNumber($0.handle)) == 0
        && $0.issuer.split(separator: ",").sorted() == parts
    }
    if let found { CMS_SignerInfo_set1_signer_cert(signer, found.handle) }
  }
}

func dotted(_ identifier: OpaquePointer?) -> String {
  var text = [CChar](repeating: 0, count: 128)
  OBJ_obj2txt(&text, Int32(text.count), identifier, 1)
  return text.prefix { $0 != 0 }.map { UInt8(bitPattern: $0) }.text
}
