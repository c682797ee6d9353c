import Basics
import CCodecs
import Imaging

extension PictureDecoder {
  /// Of an animation, the first frame.
  func webP(_ file: Bytes) throws -> Decoded {
    try file.withUnsafeBufferPointer { file in
      var data = WebPData(bytes: file.baseAddress, size: file.count)
      let container = WebPDemux(&data)
      defer { WebPDemuxDelete(container) }
      var frame = WebPIterator()
      var config = WebPDecoderConfig()
      guard WebPDemuxGetFrame(container, 1, &frame) != 0, WebPInitDecoderConfig(&config) != 0 else {
        throw DecodingFault.corrupt(.webP)
      }
      let shrinkage = Int32(try admit(width: Int(frame.width), height: Int(frame.height)))
      config.options.use_scaling = shrinkage > 1 ? 1 : 0
      config.options.scaled_width = max(1, frame.width / shrinkage)
      config.options.scaled_height = max(1, frame.height / shrinkage)
      config.output.colorspace = MODE_RGBA
      defer { WebPFreeDecBuffer(&config.output) }
      let status = WebPDecode(frame.fragment.bytes, frame.fragment.size, &config)
      guard status != VP8_STATUS_OUT_OF_MEMORY else { throw DecodingFault.outOfMemory }
      guard status == VP8_STATUS_OK, config.output.u.RGBA.stride == config.output.width * 4 else {
        throw DecodingFault.corrupt(.webP)
      }
      let colours = UnsafeRawBufferPointer(start: config.output.u.RGBA.rgba, count: config.output.u.RGBA.size)
      let picture = try Picture(width: Int(config.output.width), height: Int(config.output.height)) {
        colours.loadUnaligned(fromByteOffset: $0 * 4, as: SIMD4<UInt8>.self)
      }
      var exif = WebPChunkIterator()
      WebPDemuxGetChunk(container, "EXIF", 1, &exif)
      return Decoded(picture, format: .webP, width: Int(frame.width), height: Int(frame.height))
        .oriented(
          Orientation(exif: Bytes(UnsafeBufferPointer(start: exif.chunk.bytes, count: exif.chunk.size))))
    }
  }
}
