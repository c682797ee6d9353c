import Basics
import Crypto
import Onboarding
import Records
import Synchronization

/// The type and hash of a file, worked out as it passes from its first byte.
struct UploadInspection: Sendable {
  private(set) var position = 0
  private(set) var hash = SHA256()
  var probe: MediaProbe

  init(_ limits: Limits) { probe = MediaProbe(megapixels: limits.pictureMegapixels) }

  mutating func add(_ bytes: Bytes) throws {
    try probe.add(bytes[...])
    hash.add(bytes[...])
    position += bytes.count
  }
}

/// A cache of how far this process has inspected each unfinished upload, so that one sent in many requests is
/// not read back from the database. It holds only acknowledged bytes, which never change.
final class UploadInspections: Sendable {
  private let kept = Mutex(BoundedCache<String, UploadInspection>(capacity: 4096))

  func latest(of upload: Upload, within limits: Limits) -> UploadInspection {
    let found = kept.withLock { $0.value(for: upload.id) }
    return found.flatMap { $0.position <= upload.received ? $0 : nil } ?? UploadInspection(limits)
  }

  func keep(_ inspection: UploadInspection, of upload: Upload) {
    // Until it has read the headers, the probe holds the file's first bytes, which are quick to read again.
    guard inspection.probe.hasReadHeaders, inspection.position <= upload.received else { return }
    kept.withLock { $0.insert(inspection, for: upload.id) }
  }

  func forget(_ upload: Upload) { kept.withLock { $0.remove(upload.id) } }
}
