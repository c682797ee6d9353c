import CardModel
import Glibc
import Imaging

/// Runs the model on strips.
struct LineReader {
  private let network: NeuralNetwork

  init() throws {
    network = try NeuralNetwork(onnx: CardModel.weights)
    // The first run arranges the weights, and each job would otherwise repeat that.
    _ = scores(
      of: Array(repeating: 0, count: Strip.widthStep * CardModel.stripHeight), width: Strip.widthStep)
  }

  func read(_ strip: Strip) -> [Spellings.Spelling] {
    let count = strip.width / CardModel.stride
    let symbols = CardModel.alphabet.indices
    let scores = scores(of: strip.shares, width: strip.width)
    let steps = (0..<count).reversed().map { step in
      let odds = symbols.map { exp(Double(scores[$0 * count + step])) }
      let total = odds.reduce(0, +)
      return odds.map { $0 / total }
    }
    return Spellings(steps: steps).likeliest
  }

  /// By symbol, then by step from the left.
  private func scores(of shares: [Float], width: Int) -> [Float] {
    network.output(for: shares, width: width, count: width / CardModel.stride * CardModel.alphabet.count)
  }
}
