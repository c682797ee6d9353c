import Codecs
import JSON

/// Why a job was not done. The detail never quotes the file.
package struct JobFault: Error, Equatable {
  package enum Code: String, Sendable, JSONValue {
    case badRequest = "bad_request"
    case unsupported
    case corrupt
    case tooLarge = "too_large"
    case outOfMemory = "out_of_memory"
    case timeout
    case crashed
  }

  package let code: Code
  package let detail: String

  init(_ code: Code, _ detail: String) {
    self.code = code
    self.detail = detail
  }

  init(_ fault: DecodingFault, limits: Limits) {
    switch fault {
    case .unknownFormat:
      self.init(.unsupported, "The file is not a JPEG, PNG, HEIC, WebP, JPEG 2000 or PDF file.")
    case .noPictureInside:
      self.init(.unsupported, "The file is a video, or another kind that holds no HEIC picture.")
    case .corrupt(let format): self.init(.corrupt, "The \(format.rawValue) file is damaged or cut short.")
    case .noPixels: self.init(.corrupt, "The picture has no pixels.")
    case .tooManyPixels(let megapixels): self.init(.tooLarge, "The picture is over \(megapixels) megapixels.")
    case .largerInside:
      self.init(.tooLarge, "The HEIC file is larger inside than its header says, or than is allowed.")
    case .outOfMemory: self.init(.outOfMemory, "The job needs over \(limits.memoryMebibytes) MiB of memory.")
    }
  }

  var answer: Answer { Answer(head: ["ok": false, "error": code, "detail": detail]) }
}
