/// What a letter stands for, in an alphabet that Latin and Arabic spellings share.
/// A sound that Latin writes with an h (ch, kh, gh, th, dh) is two: a consonant, then `breath`.
/// So the "th" of Fathi meets both the two letters of فتحي and the one of ثامر.
enum Sound: UInt8, CaseIterable {
  case a, e, i, o, w, y, muteE
  /// The "ou" of a last syllable, which Arabic writes: Mahmoud is not محمد.
  case longO
  case alef, ya, waw, ain, taMarbuta, alefMaqsura
  case h, breath
  case b, p, f, v, t, th, d, dh, s, sh, z, j, g, k, q, l, m, n, r

  /// What one wrong letter costs. Every other cost is a share of it.
  static let typo = 10
  /// Letters of other scripts take the codes from here up, and equal only themselves.
  static let firstForeignCode = UInt8(allCases.count)

  var isVowel: Bool { rawValue <= Sound.alefMaqsura.rawValue }

  /// Consonants that spellings often exchange are of one family. Vowels and h, which come and go, have none.
  var family: UInt32? {
    switch self {
    case .b, .p: 1
    case .f, .v: 2
    case .t, .th: 3
    case .d, .dh: 4
    case .s, .sh, .z: 5
    case .j, .g, .k, .q: 6
    case .l: 7
    case .m: 8
    case .n: 9
    case .r: 10
    default: nil
    }
  }

  /// The cost of its absence from the inside of another spelling. Arabic does not write short vowels.
  func omission(fromArabic: Bool) -> UInt8 {
    switch self {
    case .muteE: 0
    case .a: fromArabic ? 0 : 3
    case .e: fromArabic ? 0 : 2
    case .i, .o: fromArabic ? 1 : 3
    case .y, .w, .longO: 6
    case .alef: fromArabic ? 7 : 3
    case .ya, .waw: fromArabic ? 9 : 6
    case .ain: fromArabic ? 10 : 1
    case .h: 8
    default: 10
    }
  }

  /// The cost of reading one code as another, at `first << 8 | second`.
  static let substitutionCosts: [UInt8] = {
    var costs = [UInt8](repeating: UInt8(typo), count: 1 << 16)
    for code in 0..<256 { costs[code << 8 | code] = 0 }
    for (sound, others) in likenesses {
      for (other, cost) in others {
        costs[Int(sound.rawValue) << 8 | Int(other.rawValue)] = cost
        costs[Int(other.rawValue) << 8 | Int(sound.rawValue)] = cost
      }
    }
    return costs
  }()

  private static let likenesses: [Sound: [Sound: UInt8]] = [
    .a: [.e: 1, .i: 4, .o: 4, .muteE: 5],
    .e: [.i: 1, .o: 2, .y: 3, .muteE: 0],
    .i: [.o: 4, .y: 0, .muteE: 5],
    .longO: [.o: 0, .w: 0, .waw: 0, .e: 5],
    .w: [.o: 0, .v: 2],
    .alef: [.a: 0, .e: 0, .i: 2, .o: 2, .muteE: 2, .taMarbuta: 2, .alefMaqsura: 1],
    .ya: [.i: 0, .y: 0, .e: 2, .alefMaqsura: 0],
    .waw: [.o: 0, .w: 0, .v: 2],
    .ain: [.a: 0, .e: 0, .i: 0, .o: 0, .muteE: 0],
    .taMarbuta: [.a: 0, .e: 1, .muteE: 3, .h: 2, .t: 3, .alefMaqsura: 2],
    .alefMaqsura: [.a: 0, .e: 1, .i: 1, .muteE: 2],
    .h: [.breath: 0],
    .b: [.p: 1],
    .f: [.v: 2],
    .th: [.t: 0, .s: 3, .dh: 2, .z: 4],
    .d: [.z: 6],
    .dh: [.d: 0, .z: 2],
    .s: [.sh: 0, .z: 5],
    .g: [.j: 2, .q: 1, .k: 3],
    .k: [.q: 0, .sh: 7],
  ]
}
