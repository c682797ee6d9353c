/// What one job may cost.
package struct Limits: Sendable {
  package static let fileBytes = 128 << 20

  package var seconds = 20
  package var memoryMebibytes = 1024
  package var megapixels = 110

  package init() {}
}
