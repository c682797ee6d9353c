import Basics
import Files
import Glibc
import Testing

/// A class, so that each test's folder goes when the test ends.
final class FileTests {
  private let folder =
    Path(getenv("TMPDIR").map { String(cString: $0) } ?? "/tmp")
    / "vitakyc-\(UInt64.random(in: 0...UInt64.max))"
  private var file: Path { folder / "file" }

  init() throws { try folder.createFolder() }
  deinit { try? folder.remove() }

  private func lines(from offset: Int = 0, limit: Int = 1 << 20) throws -> [Bytes] {
    var reader = try LineReader(file, from: offset, limit: limit)
    var lines = [Bytes]()
    while let line = try reader.next() { lines.append(Bytes(line)) }
    return lines
  }

  @Test func createNeverOverwritesAndLeavesNothingBehind() throws {
    try file.create([1], mode: 0o600)
    #expect(throws: Failure.self) { try self.file.create([2]) }
    #expect(try file.read() == [1] && folder.children() == ["file"])
    #expect(file.status.map { $0.st_mode & 0o777 } == 0o600)
  }

  @Test func readerOfAReplacedFileKeepsTheOldOneWhole() throws {
    try file.replace(with: [1, 1])
    let reader = try FileReader(file)
    try file.replace(with: [2])
    #expect(try reader.nextBlock() == [1, 1] && file.read() == [2] && folder.children() == ["file"])
  }

  @Test func failedReplacementNamesTheFileAndLeavesNothingBehind() throws {
    try (file / "inner").createFolder()
    let failure = #expect(throws: Failure.self) { try self.file.replace(with: [1]) }
    #expect(try failure?.description.contains("\(file)") == true && folder.children() == ["file"])
  }

  @Test func removalDoesNotFollowLinks() throws {
    let kept = folder / "kept"
    let doomed = folder / "doomed"
    try (kept / "inner").createFolder()
    try (doomed / "a/b").createFolder()
    #expect(symlink("\(kept)", "\(doomed / "link")") == 0)
    try doomed.remove()
    try doomed.remove()
    #expect(try folder.children() == ["kept"] && kept.children() == ["inner"])
  }

  @Test func linesOfAnyLengthComeBackAcrossBlocks() throws {
    var random = Seeded(16)
    let lengths = [65_535, 0, 65_536, 200_000] + (0..<100).map { _ in random.number(in: 0..<3000) }
    let written = lengths.enumerated().map { Bytes(repeating: UInt8(32 + $0), count: $1) }
    let writer = try FileWriter(creating: file)
    for line in written.dropLast() { try writer.write(line + [.newline]) }
    try writer.sync()
    let appender = try FileWriter(appendingTo: file)
    try appender.write(written.last! + [.newline])
    try appender.sync()
    #expect(try lines() == written)
    #expect(try lines(from: 65_536) == Array(written.dropFirst()))
  }

  @Test func cutOrEndlessLineIsAProblem() throws {
    try file.create("whole\ncut".bytes)
    #expect(throws: LineReader.Problem.unfinishedLine) { try self.lines() }
    try file.replace(with: Bytes(repeating: 0x41, count: 200_000) + [.newline])
    #expect(throws: LineReader.Problem.lineTooLong) { try self.lines(limit: 1000) }
    try file.replace(with: [])
    #expect(try lines() == [])
  }

  @Test func wrongKindOfFileIsAnErrorAndNeverAHang() throws {
    try file.create([0x63, 0xE9, 0x20])
    #expect(throws: Failure.self) { try self.file.read(limit: 2) }
    #expect(throws: Failure.self) { try self.file.readText() }
    #expect(throws: Failure.self) { try self.folder.read() }
    #expect(mkfifo("\(folder / "pipe")", 0o600) == 0)
    #expect(try (folder / "pipe").read() == [])
  }

  @Test func pathsAreAbsoluteAndTidy() {
    let base = Path("/etc//vitakyc/")
    #expect(["./a/b", "/x"].map { Path($0, relativeTo: base).description } == ["/etc/vitakyc/a/b", "/x"])
    #expect(base.name == "vitakyc" && base.parent.parent.parent == Path("/"))
  }
}
