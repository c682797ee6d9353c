#import <React/RCTBridgeModule.h>

@interface RCT_EXTERN_REMAP_MODULE (VitaKYC, VitaKYCModule, NSObject)
RCT_EXTERN_METHOD(call:(NSString *)message resolve:(RCTPromiseResolveBlock)resolve reject:(RCTPromiseRejectBlock)reject)
@end
