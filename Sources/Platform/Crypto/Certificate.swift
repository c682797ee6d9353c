import Basics
import COpenSSL

/// An X.509 certificate. It is never changed once made, so threads can share it.
package final class Certificate: @unchecked Sendable {
  package let handle: OpaquePointer

  package init?(taking handle: OpaquePointer?) {
    guard let handle else { return nil }
    self.handle = handle
  }

  deinit { X509_free(handle) }

  /// Every certificate in a file; nil if there is none, or if one is damaged.
  package static func all(in file: Bytes) -> [Certificate]? {
    (try? PKIFile(file).certificates).flatMap { $0.isEmpty ? nil : $0 }
  }

  var der: Bytes { written { i2d_X509_bio($0, handle) } }
  package var pem: Bytes { written { PEM_write_bio_X509($0, handle) } }
  package var publicKey: PublicKey? { PublicKey(taking: X509_get_pubkey(handle)) }
  package var expiry: Timestamp { Timestamp(asn1: X509_get0_notAfter(handle)) ?? Timestamp(seconds: 0) }
  package var isSelfSigned: Bool { X509_get_extension_flags(handle) & UInt32(EXFLAG_SS) != 0 }

  package func matches(_ key: PrivateKey) -> Bool {
    defer { ERR_clear_error() }
    return X509_check_private_key(handle, key.handle) == 1
  }

  /// Its `hostNames`; else the common name.
  package var names: [String] {
    let hosts = hostNames
    return hosts.isEmpty ? commonName.map { [$0] } ?? [] : hosts
  }

  /// The DNS names (in lower case) and URIs among the alternative names.
  package var hostNames: [String] {
    let alternatives = alternative_names(handle)
    defer { GENERAL_NAMES_free(alternatives) }
    return (0..<max(0, general_names_count(alternatives))).compactMap { position -> String? in
      let name = general_name_at(alternatives, position).pointee
      guard name.type == GEN_DNS || name.type == GEN_URI else { return nil }
      let text = Self.text(of: name.d.ia5)
      return name.type == GEN_DNS ? text.lowercased() : text
    }
  }

  /// The last one, which is the most specific where a directory adds others such as `CN=Computers`.
  package var commonName: String? { subjectPart(NID_commonName) }

  func subjectPart(_ kind: Int32) -> String? {
    let subject = X509_get_subject_name(handle)
    let entries = (0..<X509_NAME_entry_count(subject)).map { X509_NAME_get_entry(subject, $0) }
    let last = entries.last { OBJ_obj2nid(X509_NAME_ENTRY_get_object($0)) == kind }
    return last.map { Self.text(of: X509_NAME_ENTRY_get_data($0)) }
  }

  /// Keeps an embedded NUL, so that `gateway\0.evil` never reads as `gateway`.
  private static func text(of string: UnsafePointer<ASN1_STRING>?) -> String {
    var output: UnsafeMutablePointer<UInt8>?
    let count = ASN1_STRING_to_UTF8(&output, string)
    defer { openssl_free(output) }
    return UnsafeBufferPointer(start: output, count: max(0, Int(count))).text
  }
}
