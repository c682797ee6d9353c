import Foundation
import React

@objc(VitaKYCModule)
final class VitaKYCModule: NSObject {
  private let wrapper = KycWrapper()

  @objc static func requiresMainQueueSetup() -> Bool { false }

  @objc(call:resolve:reject:)
  func call(_ message: String, resolve: @escaping RCTPromiseResolveBlock, reject: RCTPromiseRejectBlock) {
    nonisolated(unsafe) let resolve = resolve
    wrapper.call(message) { resolve($0) }
  }
}
