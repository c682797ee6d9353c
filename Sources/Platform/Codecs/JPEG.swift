import Basics
import CCodecs
import Glibc
import Imaging

extension PictureDecoder {
  func jpeg(_ file: Bytes) throws -> Decoded {
    let errors = UnsafeMutablePointer<jpeg_errors>.allocate(capacity: 1)
    let codec = j_decompress_ptr.allocate(capacity: 1)
    codec.initialize(to: jpeg_decompress_struct())
    defer {
      jpeg_destroy_decompress(codec)
      codec.deallocate()
      errors.deallocate()
    }
    func require(_ isDone: Bool) throws {
      guard !isDone else { return }
      let lacksMemory = errors.pointee.manager.msg_code == JERR_OUT_OF_MEMORY.rawValue
      throw lacksMemory ? DecodingFault.outOfMemory : .corrupt(.jpeg)
    }
    return try file.withUnsafeBufferPointer { file in
      try require(try_jpeg_read_header(codec, errors, file.baseAddress, file.count))
      let width = Int(codec.pointee.image_width)
      let height = Int(codec.pointee.image_height)
      // libjpeg skips most of its arithmetic when it shrinks by a power of two.
      let shrinkage = try admit(width: width, height: height)
      let divisor = [8, 4, 2].first { $0 <= shrinkage } ?? 1
      let columns = (width + divisor - 1) / divisor
      let rows = (height + divisor - 1) / divisor
      let hasInks = codec.pointee.num_components == 4
      let stride = columns * (hasInks ? 4 : 3)
      codec.pointee.scale_denom = UInt32(divisor)
      codec.pointee.out_color_space = hasInks ? JCS_CMYK : JCS_RGB
      var pixels = try Bytes(zeros: stride * rows)
      try require(try_jpeg_read_pixels(codec, &pixels, stride))
      if hasInks { pixels = try Self.light(ofInks: pixels, areInverted: codec.pointee.saw_Adobe_marker != 0) }
      let picture = Picture(width: columns, height: rows, pixels: pixels)
      return Decoded(picture, format: .jpeg, width: width, height: height)
        .oriented(Orientation(exif: Self.exif(in: codec)))
    }
  }

  private static func exif(in codec: j_decompress_ptr) -> Bytes {
    guard let first = codec.pointee.marker_list else { return [] }
    let markers = sequence(first: first) { $0.pointee.next }.lazy.map {
      Bytes(UnsafeBufferPointer(start: $0.pointee.data, count: Int($0.pointee.data_length)))
    }
    return markers.first { $0.starts(with: "Exif".utf8) } ?? []
  }

  /// Adobe's programs, which write nearly every CMYK file, store each ink inverted.
  private static func light(ofInks inks: Bytes, areInverted: Bool) throws -> Bytes {
    func light(_ index: Int) -> Int { Int(areInverted ? inks[index] : 255 - inks[index]) }
    var pixels = try Bytes(zeros: inks.count / 4 * 3)
    for index in pixels.indices {
      let first = index / 3 * 4
      pixels[index] = UInt8(light(first + index % 3) * light(first + 3) / 255)
    }
    return pixels
  }
}

extension Picture {
  /// A JPEG file with no metadata.
  package func jpeg(quality: Int = 88) throws -> Bytes {
    var file: UnsafeMutablePointer<UInt8>?
    var size: UInt = 0
    guard try_jpeg_write(pixels, Int32(width), Int32(height), Int32(quality), &file, &size) else {
      throw DecodingFault.outOfMemory
    }
    defer { free(file) }
    return Bytes(UnsafeBufferPointer(start: file, count: Int(size)))
  }
}
