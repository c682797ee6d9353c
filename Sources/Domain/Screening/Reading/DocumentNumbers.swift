import Basics

/// The numbers of cards and passports, out of cells that hold one, several, or a sentence about them.
enum DocumentNumbers {
  private static let mask = UInt8(ascii: "*")

  /// From a column of CINs, or of any document. A number that may be a CIN without its zeros is kept both ways.
  static func inCell(_ cell: String, isCIN: Bool) throws(EntryFault) -> [String] {
    let bytes = cell.bytes[...]
    return numbers(in: try asScientific(bytes) ?? asNumber(bytes) ?? cell).flatMap { number in
      guard let cin = asCIN(number), cin != number else { return [number] }
      return isCIN ? [cin] : [number, cin]
    }
  }

  /// From an official list, which masks nothing and loses no zero. Four digits are a year, and not a number.
  static func asPublished(_ text: String) -> [String] {
    numbers(in: String(text.unicodeScalars.prefix(500)), mayBeMasked: false).filter { $0.utf8.count > 4 }
  }

  /// From free text: the first number after a word that announces one.
  static func inNotes(_ text: String) -> [String] {
    guard text.utf8.contains(where: \.isDigit) else { return [] }
    let words = spaced(text).split(separator: " ").map(String.init)
    return words.indices.compactMap { position in
      let letters = words[position].unicodeScalars.prefix { ListText.isLetter($0) || $0 == "." }
      let label = ListText.folded(String(letters)).filter { $0 != "." }
      let isCIN = cinLabels.contains(label)
      guard isCIN || passportLabels.contains(label) else { return nil }
      let clause =
        [String(words[position][letters.endIndex...])]
        + words[(position + 1)...].prefix(8).prefix { $0 != ";" }
      let number = numbers(in: clause.joined(separator: " ")).first { $0.utf8.count >= 6 }
      return number.map { isCIN ? asCIN($0) ?? $0 : $0 }
    }
  }

  private static let cinLabels: Set<String> = [
    "cin", "cni", "identite", "identity", "تعريف", "التعريف", "بتو", "لبتو",
  ]
  private static let passportLabels: Set<String> = ["passeport", "passport", "جواز", "لجواز"]

  /// Spreadsheets drop leading zeros, and lists mask with as many stars as they please.
  private static func asCIN(_ number: String) -> String? {
    let bytes = number.bytes
    guard bytes.allSatisfy({ $0.isDigit || $0 == mask }) else { return nil }
    guard let first = bytes.firstIndex(of: mask), let last = bytes.lastIndex(of: mask) else {
      return (5...8).contains(bytes.count) ? String(repeating: "0", count: 8 - bytes.count) + number : nil
    }
    let shown = bytes.count(where: \.isDigit)
    guard shown < 8, shown == bytes.count - (last - first + 1) else { return nil }
    return (bytes[..<first] + Bytes(repeating: mask, count: 8 - shown) + bytes[(last + 1)...]).text
  }

  /// A narrow column is saved as it is shown, and then the last digits may be gone.
  private static func asScientific(_ bytes: ArraySlice<UInt8>) throws(EntryFault) -> String? {
    let parts = bytes.split { $0 | 0x20 == .init(ascii: "e") }
    guard parts.count == 2, let exponent = Int(parts[1].text),
      parts[0].allSatisfy({ $0.isDigit || ",.".utf8.contains($0) }),
      parts[1].first == .init(ascii: "+") || !parts[0].allSatisfy(\.isDigit)
    else { return nil }
    let digits = parts[0].filter(\.isDigit)
    guard (0..<digits.count).contains(exponent), digits[(exponent + 1)...].allSatisfy({ $0 == 0x30 }) else {
      throw .roundedNumber
    }
    return digits[...exponent].text
  }

  /// The digits of a cell that was formatted as a quantity: `4,815,260` or `4815260.00`.
  private static func asNumber(_ bytes: ArraySlice<UInt8>) -> String? {
    guard bytes.allSatisfy({ $0.isDigit || ",. ".utf8.contains($0) }) else { return nil }
    var groups = bytes.split { !$0.isDigit }
    if let sign = bytes.last(where: { !$0.isDigit }), sign != 0x20, let last = groups.last,
      ["0", "00"].contains(last.text)
    {
      groups.removeLast()
    }
    return groups.dropFirst().allSatisfy { $0.count == 3 } ? Bytes(groups.joined()).text : nil
  }

  /// With one sign for a mask, one between numbers, and a space wherever a label may touch a number.
  private static func spaced(_ text: String) -> String {
    var output = String.UnicodeScalarView()
    var last = Unicode.Scalar(" ")
    for scalar in text.unicodeScalars {
      if ListText.isArabic(last) != ListText.isArabic(scalar), last != ".", scalar != "." {
        output.append(" ")
      }
      switch scalar {
      case "•", "●", "×", "٭", "∗": output.append("*")
      case "…": output += "***".unicodeScalars
      case ",", ";", "|", "(", ")", "،", "؛": output += " ; ".unicodeScalars
      case "°", "º": output += "° ".unicodeScalars
      case ":", "'", "’", "\"", "=": output.append(" ")
      default: output.append(scalar)
      }
      last = scalar
    }
    return String(output)
  }

  /// Short groups that follow each other, as in `L 191609` or `04 81 52 60`, are one number.
  private static func numbers(in text: String, mayBeMasked: Bool = true) -> [String] {
    if text.utf8.count >= 4, text.utf8.count <= 32, text.utf8.allSatisfy(\.isDigit) { return [text] }
    var found: [Bytes] = []
    var open = Bytes()
    for word in spaced(text).bytes.split(separator: 0x20).flatMap(alternatives) {
      let code =
        mayBeMasked
        ? unmasking(word) : word.filter { $0.isDigit || $0.isLetter }.map { $0.isLetter ? $0 & ~0x20 : $0 }
      let isCode =
        word.allSatisfy { $0 < 0x80 } && code.contains { $0.isDigit || $0 == mask } && !isDate(word)
      let isSeries =
        (1...2).contains(word.count) && word.allSatisfy { (0x41...0x5A).contains($0) }
        && !["N", "NO", "ID"].contains(word.text)
      if !isCode || (open.count >= 6 && code.count >= 6) {
        found.append(exchange(&open, with: []))
      }
      if isCode || isSeries { open += code }
    }
    return (found + [open]).filter { (4...32).contains($0.count) && $0.contains(where: \.isDigit) }.map(
      \.text)
  }

  /// A slash either separates two whole numbers, or is inside one.
  private static func alternatives(_ word: ArraySlice<UInt8>) -> [ArraySlice<UInt8>] {
    let parts = word.split(separator: .init(ascii: "/"))
    return parts.allSatisfy { $0.count >= 7 } && !parts.isEmpty ? parts : [word]
  }

  private static func isDate(_ word: ArraySlice<UInt8>) -> Bool {
    let lengths = word.split { !$0.isDigit }.map(\.count)
    return lengths == [4, 2, 2] || (lengths.count == 3 && max(lengths[0], lengths[1]) <= 2 && lengths[2] == 4)
  }

  /// Capitals, digits and stars. Two or more of X, `#` or `?`, or three dots, are a mask.
  private static func unmasking(_ word: ArraySlice<UInt8>) -> Bytes {
    let upper = word.map { $0.isLetter ? $0 & ~0x20 : $0 }
    return upper.indices.compactMap { position in
      let byte = upper[position]
      let run =
        upper[..<position].suffix(2).reversed().prefix { $0 == byte }.count
        + upper[position...].prefix(3).prefix { $0 == byte }.count
      if byte == mask || ("X#?".utf8.contains(byte) && run > 1) || (byte == .init(ascii: ".") && run > 2) {
        return mask
      }
      return byte.isDigit || byte.isLetter ? byte : nil
    }
  }
}
