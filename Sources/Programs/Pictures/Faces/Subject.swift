import Imaging

/// What a picture should show, and so how it is searched.
package enum Subject: String, CaseIterable, Sendable {
  /// A document's front.
  case document
  /// A document's back.
  case reverse
  case selfie
  /// One frame of the liveness challenge.
  case frame
  /// A chip's portrait.
  case portrait

  /// The pixels of its longer side that are worth decoding.
  package var detail: Int {
    switch self {
    case .document, .reverse: 2000
    case .selfie: 960
    case .frame, .portrait: 640
    }
  }

  /// Whether the face is a print, under a security pattern.
  package var isPrinted: Bool { self == .document || self == .reverse }

  /// The landmarks move with the square that their model starts from, so it is asked from several. A case has many
  /// frames, so they get fewer.
  var landmarkShifts: [Point] {
    [[0, 0], [6, 6], [-6, 6], [6, -6], [-6, -6]]
      + (self == .frame ? [] : [[8, 0], [-8, 0], [0, 8], [0, -8]])
  }

  /// The sizes at which it is searched in turn. Each costs more than the last, and finds smaller faces.
  var searchSides: [Int] {
    switch self {
    case .document: [640, 1100]
    case .reverse: [640]
    case .selfie: [320, 640]
    case .frame: [320, 560]
    case .portrait: [240, 480]
    }
  }

  /// Once the way up is known, it is searched at up to this size, so that no second face is missed.
  var thoroughSide: Int {
    switch self {
    case .document: 1100
    case .selfie: 560
    case .reverse, .frame, .portrait: 0
    }
  }
}
