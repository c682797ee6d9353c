import Basics
import Crypto

enum GreyTiles {
  /// A grey PNG of random tiles, so that no two are the same.
  static func picture() -> Bytes {
    let (width, height, tile) = (160, 100, 20)
    let shades = randomBytes(width / tile * height / tile)
    var rows = Bytes()
    for y in 0..<height {
      // Each row starts with its filter: none.
      rows.append(0)
      rows += (0..<width).map { x in shades[y / tile * (width / tile) + x / tile] }
    }
    var header = Bytes()
    header.append(bigEndian: UInt32(width))
    header.append(bigEndian: UInt32(height))
    header += [8, 0, 0, 0, 0]
    let signature: Bytes = [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A]
    return signature + chunk("IHDR", header) + chunk("IDAT", zlib(storing: rows)) + chunk("IEND", [])
  }

  private static func chunk(_ type: String, _ content: Bytes) -> Bytes {
    var crc = UInt32.max
    for byte in type.bytes + content {
      crc ^= UInt32(byte)
      for _ in 0..<8 { crc = crc & 1 == 1 ? crc >> 1 ^ 0xEDB8_8320 : crc >> 1 }
    }
    var chunk = Bytes()
    chunk.append(bigEndian: UInt32(content.count))
    chunk += type.bytes + content
    chunk.append(bigEndian: ~crc)
    return chunk
  }

  /// RFC 1950, with one uncompressed block, which holds under 64 KiB.
  private static func zlib(storing content: Bytes) -> Bytes {
    var stream: Bytes = [0x78, 0x01, 0x01]
    for length in [UInt16(content.count), ~UInt16(content.count)] {
      stream.append(bigEndian: length.byteSwapped)
    }
    stream += content
    var (sum, sumOfSums): (UInt32, UInt32) = (1, 0)
    for byte in content {
      sum = (sum + UInt32(byte)) % 65521
      sumOfSums = (sumOfSums + sum) % 65521
    }
    stream.append(bigEndian: sumOfSums << 16 | sum)
    return stream
  }
}
