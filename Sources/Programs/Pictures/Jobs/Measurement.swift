import Codecs
import Faces
import Imaging
import JSON
import MRZReading
import Quality

/// What a `measure` request asks of a picture.
package struct Measurement {
  let subject: Subject
  let judgesQuality: Bool
  let findsFaces: Bool
  let readsMRZ: Bool
  let readsCard: Bool

  func of(_ decoded: Decoded, with equipment: Equipment) -> JSON {
    let picture = decoded.picture.fitted(within: subject.detail * 6 / 5)
    let levels = picture.grey
    let overview = picture.fitted(within: 1000)
    let quality = judgesQuality ? Quality(ofScene: overview).json : [:]
    var answer = quality + ["hash": overview.grey.perceptualHash]

    let document = Document(
      in: picture, grey: levels, cards: readsCard ? equipment.cards : nil, readsMRZ: readsMRZ)
    if readsCard { answer = answer + document.json(in: picture) }

    if findsFaces, let model = equipment.faces?.model {
      let toSource = Double(max(decoded.width, decoded.height)) / Double(picture.longestSide)
      let report = FaceReport(picture: picture, subject: subject, model: model, toSource: toSource)
      answer = answer + report.json(lookingAt: document.facePlace, levels: levels)
    }
    if readsMRZ { answer = answer + .withNulls(["mrz": document.mrz]) }
    return answer
  }
}

extension Quality: JSONValue {
  package var json: JSON {
    ["sharpness": sharpness.millionths, "glare": glare.millionths, "brightness": brightness.millionths]
  }
}

extension MRZReading: JSONValue {
  package var json: JSON { ["lines": lines, "certain": isCertain, "valid": isValid, "corrected": corrected] }
}

extension Double {
  /// Keeps an answer short.
  var millionths: Double { (self * 1e6).rounded() / 1e6 }
}
