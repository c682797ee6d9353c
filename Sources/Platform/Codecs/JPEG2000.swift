import Basics
import CCodecs
import Imaging

extension PictureDecoder {
  func jpeg2000(_ file: Bytes) throws -> Decoded {
    let cursor = Cursor(file)
    let stream = opj_stream_default_create(OPJ_TRUE)
    let codec = opj_create_decompress(file.first == 0xFF ? OPJ_CODEC_J2K : OPJ_CODEC_JP2)
    var image: UnsafeMutablePointer<opj_image_t>?
    defer {
      opj_image_destroy(image)
      opj_destroy_codec(codec)
      opj_stream_destroy(stream)
      withExtendedLifetime(cursor) {}
    }
    guard let stream, codec != nil else { throw DecodingFault.outOfMemory }
    cursor.feed(stream)
    var parameters = opj_dparameters_t()
    opj_set_default_decoder_parameters(&parameters)
    guard opj_setup_decoder(codec, &parameters) != 0, opj_read_header(stream, codec, &image) != 0, let image
    else {
      throw DecodingFault.corrupt(.jpeg2000)
    }
    let width = Int(image.pointee.x1) - Int(image.pointee.x0)
    let height = Int(image.pointee.y1) - Int(image.pointee.y0)
    try admit(width: width, height: height)
    guard opj_decode(codec, stream, image) != 0 else { throw DecodingFault.corrupt(.jpeg2000) }
    return Decoded(try Picture(image.pointee), format: .jpeg2000, width: width, height: height)
  }
}

/// OpenJPEG reads only through callbacks.
private final class Cursor {
  private let file: Bytes
  private var offset = 0

  init(_ file: Bytes) { self.file = file }

  private static func of(_ context: UnsafeMutableRawPointer?) -> Cursor {
    Unmanaged.fromOpaque(context!).takeUnretainedValue()
  }

  func feed(_ stream: UnsafeMutablePointer<opj_stream_t?>) {
    opj_stream_set_user_data(stream, Unmanaged.passUnretained(self).toOpaque(), nil)
    opj_stream_set_user_data_length(stream, UInt64(file.count))
    opj_stream_set_read_function(stream) { out, wanted, context in
      let cursor = Cursor.of(context)
      guard cursor.file.indices.contains(cursor.offset) else { return -1 }
      let piece = cursor.file[cursor.offset...].prefix(wanted)
      UnsafeMutableRawBufferPointer(start: out, count: wanted).copyBytes(from: piece)
      cursor.offset += piece.count
      return piece.count
    }
    opj_stream_set_skip_function(stream) { count, context in
      Cursor.of(context).offset &+= Int(count)
      return count
    }
    opj_stream_set_seek_function(stream) { offset, context in
      Cursor.of(context).offset = Int(offset)
      return OPJ_TRUE
    }
  }
}

extension Grey {
  /// Components may differ in size, depth and sign.
  fileprivate init(_ component: opj_image_comp_t) throws {
    let count = Int(component.w) * Int(component.h)
    guard let values = component.data, count > 0, (1...31).contains(component.prec) else {
      throw DecodingFault.corrupt(.jpeg2000)
    }
    let top = 1 << Int(component.prec) - 1
    let zero = component.sgnd == 0 ? 0 : top / 2 + 1
    var levels = try Bytes(zeros: count)
    for index in 0..<count { levels[index] = UInt8(clamping: (Int(values[index]) + zero) * 255 / top) }
    self.init(width: Int(component.w), height: Int(component.h), pixels: levels)
  }
}

extension Picture {
  fileprivate init(_ image: opj_image_t) throws {
    let components = UnsafeBufferPointer(start: image.comps, count: Int(image.numcomps))
    let planes = try components.prefix(components.count < 3 ? 1 : 3).map { try Grey($0) }
    guard let first = planes.first else { throw DecodingFault.corrupt(.jpeg2000) }
    // A bare codestream names no colour space, and only chroma is ever subsampled.
    let isLumaChroma = planes.count == 3 && (image.color_space == OPJ_CLRSPC_SYCC || components[1].dx > 1)
    let levels = (0..<3).map {
      planes[$0 % planes.count].resized(width: first.width, height: first.height).pixels
    }
    try self.init(width: first.width, height: first.height) { index in
      guard isLumaChroma else { return SIMD4(levels[0][index], levels[1][index], levels[2][index], 255) }
      let luma = Float(levels[0][index]) + 0.5
      let blue = Float(levels[1][index]) - 128
      let red = Float(levels[2][index]) - 128
      let colour = SIMD4(luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue, 255)
      return SIMD4<UInt8>(colour.clamped(lowerBound: .zero, upperBound: SIMD4(repeating: 255)))
    }
  }
}
