import Basics
import Crypto
import Testing

struct SecretKeyTests {
  private let key = SecretKey(bytes: Bytes(0..<32))!
  private let place = Framed("here")

  /// Both values were made with Python's `hmac` and `cryptography`.
  @Test func agreesWithAnotherImplementation() throws {
    let sealed = try #require(
      Bytes(hex: "000102030405060708090a0b3467b569a0912127fff879a5ad4d72c44d25b38a7e5d"))
    #expect(key.decrypt(sealed, at: place) == "secret".bytes)
    #expect(
      key.mac("message".bytes).hex == "6297b77508a1a30ea4dfadd8f847c31b49aba45de10a79daf721d3f7ec112a24")
  }

  @Test(arguments: [0, 1, 16, 17, 300_000]) func sealedMessageOpensOnlyWhereItWasPut(count: Int) {
    let message = Bytes(repeating: 7, count: count)
    let sealed = key.encrypt(message, at: place)
    #expect(sealed.count == count + SecretKey.encryptionOverhead && sealed != key.encrypt(message, at: place))
    #expect(key.decrypt(sealed, at: Framed("there")) == nil && SecretKey().decrypt(sealed, at: place) == nil)
    // After the failures, since a thread's cipher context is used again.
    #expect(key.decrypt(sealed, at: place) == message)
  }

  @Test func alteredOrCutMessageNeverOpens() {
    let sealed = key.encrypt("secret".bytes, at: place)
    var random = Seeded(15)
    let damaged = sealed.indices.map { Bytes(sealed[..<$0]) } + (0..<300).map { _ in random.altering(sealed) }
    #expect(damaged.compactMap { key.decrypt($0, at: place) } == [])
  }

  @Test func derivedKeysDependOnKeyAndPurpose() {
    let keys = [key, key.derive(place), key.derive(Framed("there")), SecretKey().derive(place)]
    #expect(Set(keys.map(\.bytes)).count == 4 && key.derive(place).bytes == keys[1].bytes)
  }

  @Test func keyHasOneSizeAndIsNeverPrinted() {
    #expect(SecretKey(bytes: Bytes(0..<31)) == nil && "\(key) \([key])" == "(secret key) [(secret key)]")
  }

  /// The examples of FIPS 180.
  @Test func hashInPiecesIsTheHashOfTheWhole() {
    let hashes = Checksum.Algorithm.allCases.map { algorithm in
      let hash = Checksum(algorithm)
      for piece in ["a", "", "bc"] { hash.add(piece.bytes[...]) }
      return hash.finish().hex
    }
    #expect(hashes[0] == "a9993e364706816aba3e25717850c26c9cd0d89d")
    #expect(hashes[1] == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
    #expect(hashes[1] == Digest.sha256("abc".bytes).hex)

    var start = SHA256()
    start.add("a".bytes[...])
    var whole = start
    whole.add("bc".bytes[...])
    #expect(whole.digest.hex == hashes[1])
    #expect(start.digest == .sha256("a".bytes))
  }
}
