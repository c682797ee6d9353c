import Basics
import CPNG
import Crypto

enum GreyTiles {
  /// A grey PNG of random tiles, so that no two are the same.
  static func picture() -> Bytes {
    let width = 160
    let height = 100
    let tile = 20
    let shades = randomBytes(width / tile * height / tile)
    let pixels = (0..<height).flatMap { y in
      (0..<width).map { x in shades[y / tile * (width / tile) + x / tile] }
    }
    var image = png_image()
    image.version = png_uint_32(PNG_IMAGE_VERSION)
    image.width = png_uint_32(width)
    image.height = png_uint_32(height)
    image.format = png_uint_32(PNG_FORMAT_GRAY)
    var size = 2 * pixels.count
    var file = Bytes(repeating: 0, count: size)
    let written = png_image_write_to_memory(&image, &file, &size, 0, pixels, 0, nil)
    precondition(written != 0, "the buffer is large enough, so only memory can have failed")
    return Bytes(file[..<size])
  }
}
