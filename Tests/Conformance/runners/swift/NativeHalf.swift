import Foundation
import VitaKYC

/// The iOS half of the React Native runner. Its first line is that runner's `configure` command. Each later
/// line is a number, a space and a call, and is answered under the same number.
@MainActor
func serveNativeHalf(_ lines: AsyncStream<String>) async throws {
  var wrapper: KycWrapper?
  for await line in lines {
    guard let wrapper else {
      wrapper = KycWrapper(folder: URL(fileURLWithPath: try Command(line).text("storage_dir")))
      continue
    }
    let number = String(line.prefix { $0 != " " })
    wrapper.call(String(line.dropFirst(number.count + 1))) {
      FileHandle.standardOutput.write(Data("\(number) \($0)\n".utf8))
    }
  }
}
