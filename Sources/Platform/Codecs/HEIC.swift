import Basics
import CCodecs
import COpenCV
import Imaging

extension PictureDecoder {
  func heic(_ file: Bytes) throws -> Decoded {
    let context = try (try? HEICContext(file)) ?? HEICContext(HEICBoxes.withoutSideReferences(file))
    var handle: OpaquePointer?
    try heif_context_get_primary_image_handle(context.pointer, &handle).check()
    defer { heif_image_handle_release(handle) }
    let statedWidth = Int(heif_image_handle_get_ispe_width(handle))
    let statedHeight = Int(heif_image_handle_get_ispe_height(handle))
    try admit(width: statedWidth, height: statedHeight)
    // A grid of tiles states its size a second time, and that is the one that libheif allocates. An encoder
    // rounds a picture up to whole blocks, or whole tiles, so the limit leaves room for one.
    heif_context_set_maximum_image_size_limit(
      context.pointer, Int32(clamping: max(statedWidth, statedHeight) + 512))
    heif_context_set_max_decoding_threads(context.pointer, 0)

    // libheif applies the container's rotation, which in HEIC overrides EXIF's.
    var image: OpaquePointer?
    try heif_decode_image(handle, &image, heif_colorspace_RGB, heif_chroma_444, nil).check()
    defer { heif_image_release(image) }
    let width = Int(heif_image_get_width(image, heif_channel_R))
    let height = Int(heif_image_get_height(image, heif_channel_R))
    let shrinkage = try admit(width: width, height: height)
    let columns = max(1, width / shrinkage)
    let rows = max(1, height / shrinkage)

    func plane(_ channel: heif_channel) throws -> Bytes {
      var stride: Int32 = 0
      guard let pixels = heif_image_get_plane_readonly(image, channel, &stride),
        case let bits = heif_image_get_bits_per_pixel_range(image, channel), bits >= 8,
        heif_image_get_width(image, channel) >= width, heif_image_get_height(image, channel) >= height
      else { throw DecodingFault.corrupt(.heic) }
      guard bits == 8 else {
        // An HDR photo has ten bits or more, in two bytes.
        var levels = try Bytes(zeros: width * height)
        for y in 0..<height {
          let row = UnsafeRawPointer(pixels + y * Int(stride)).assumingMemoryBound(to: UInt16.self)
          for x in 0..<width { levels[y * width + x] = UInt8(truncatingIfNeeded: row[x] >> (bits - 8)) }
        }
        return Grey(width: width, height: height, pixels: levels).resized(width: columns, height: rows).pixels
      }
      let whole = cv_raster(pixels: pixels, width: width, height: height, channels: 1, stride: Int(stride))
      return Grey(width: columns, height: rows) { cv_resize(whole, $0) }.pixels
    }
    let red = try plane(heif_channel_R)
    let green = try plane(heif_channel_G)
    let blue = try plane(heif_channel_B)
    let opacity = heif_image_has_channel(image, heif_channel_Alpha) == 0 ? nil : try plane(heif_channel_Alpha)
    let picture = try Picture(width: columns, height: rows) {
      SIMD4(red[$0], green[$0], blue[$0], opacity?[$0] ?? 255)
    }
    return Decoded(picture, format: .heic, width: width, height: height)
  }
}

private final class HEICContext {
  let pointer = heif_context_alloc()

  init(_ file: Bytes) throws { try heif_context_read_from_memory(pointer, file, file.count, nil).check() }

  deinit { heif_context_free(pointer) }
}

extension heif_error {
  fileprivate func check() throws {
    if code == heif_error_Ok { return }
    if subcode == heif_suberror_Security_limit_exceeded { throw DecodingFault.largerInside }
    if code == heif_error_Memory_allocation_error { throw DecodingFault.outOfMemory }
    let isOtherKind = code == heif_error_Unsupported_filetype || subcode == heif_suberror_No_meta_box
    throw isOtherKind ? DecodingFault.noPictureInside : .corrupt(.heic)
  }
}
