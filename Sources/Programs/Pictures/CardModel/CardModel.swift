// The network that reads a line of a card. `training` makes `lines.onnx` from drawn text, and the `embed` script
// builds that file into the worker, so there is nothing to install.
import Basics

package enum CardModel {
  /// For the audit log. It changes with the weights.
  package static let name = "cin-lines-v1"

  /// The symbols that it answers in, as in `training/texts.py`. The first stands for none.
  package static let alphabet = Array("_ 0123456789ABCcDEءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي")
  package static let stripHeight = 48
  /// The row of a strip on which the middle of a line's ink should lie.
  package static let stripMiddle = 26
  /// It answers once for this many columns.
  package static let stride = 4

  package static var weights: Bytes { Base64.standard.decode(embedded.description.bytes) ?? [] }
}
