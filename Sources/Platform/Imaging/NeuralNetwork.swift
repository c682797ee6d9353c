import Basics
import COpenCV

/// An ONNX model that takes one plane of numbers, run by OpenCV.
package final class NeuralNetwork {
  private let network: OpaquePointer

  package init(onnx: Bytes) throws {
    guard let network = cv_network_read(onnx, onnx.count) else { throw Failure("the model is not in ONNX") }
    self.network = network
  }

  deinit { cv_network_free(network) }

  /// `count` is the length of the model's output for an input of that size.
  package func output(for input: [Float], width: Int, count: Int) -> [Float] {
    var output = [Float](repeating: 0, count: count)
    let length = cv_network_run(network, input, Int32(width), Int32(input.count / width), &output, count)
    precondition(length == count, "the model's output has another shape")
    return output
  }
}
