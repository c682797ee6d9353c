import Basics
import CCodecs
import Imaging

extension PictureDecoder {
  func png(_ file: Bytes) throws -> Decoded {
    var reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, nil, nil, nil)
    var info = png_create_info_struct(reader)
    let source = UnsafeMutablePointer<png_source>.allocate(capacity: 1)
    defer {
      png_destroy_read_struct(&reader, &info, nil)
      source.deallocate()
    }
    guard info != nil else { throw DecodingFault.outOfMemory }
    return try file.withUnsafeBufferPointer { file in
      source.initialize(to: png_source(next: file.baseAddress, left: file.count))
      let passes = Int(try_png_read_info(reader, info, source))
      let width = Int(png_get_image_width(reader, info))
      let height = Int(png_get_image_height(reader, info))
      guard passes > 0, png_get_rowbytes(reader, info) == width * 3 else { throw DecodingFault.corrupt(.png) }
      let shrinkage = try admit(width: width, height: height)
      let columns = max(1, width / shrinkage)
      let rows = max(1, height / shrinkage)

      func band(of count: Int) throws -> Picture {
        var pixels = try Bytes(zeros: count * width * 3)
        for row in repeatElement(0..<count, count: passes).joined() {
          let isRead = pixels.withUnsafeMutableBufferPointer {
            try_png_read_row(reader, $0.baseAddress! + row * width * 3)
          }
          guard isRead else { throw DecodingFault.corrupt(.png) }
        }
        return Picture(width: width, height: count, pixels: pixels)
      }

      // Rows are shrunk as they come, so a large picture is never held whole. But an interlaced one has no
      // finished row until its last pass.
      var pixels = Bytes()
      if passes > 1 || shrinkage == 1 {
        pixels = try band(of: height).resized(width: columns, height: rows).pixels
      } else {
        for row in 0..<rows {
          let count = (row + 1) * height / rows - row * height / rows
          pixels += try band(of: count).resized(width: columns, height: 1).pixels
        }
      }

      // If this fails the pixels are still whole, and all that can be missing is EXIF data that came after them.
      _ = try_png_read_end(reader, info)
      var exif: UnsafeMutablePointer<UInt8>?
      var size: UInt32 = 0
      png_get_eXIf_1(reader, info, &size, &exif)
      return Decoded(
        Picture(width: columns, height: rows, pixels: pixels), format: .png, width: width, height: height
      )
      .oriented(Orientation(exif: Bytes(UnsafeBufferPointer(start: exif, count: Int(size)))))
    }
  }
}
