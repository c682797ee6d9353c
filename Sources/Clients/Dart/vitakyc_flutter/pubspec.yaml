name: vitakyc_flutter
description: Gives vitakyc_sdk the phone's key store and web view, from the Android and iOS SDKs.
version: 2.0.0
publish_to: none

environment:
  sdk: ^3.8.0
  flutter: ">=3.32.0"

dependencies:
  crypto: ^3.0.0
  flutter:
    sdk: flutter
  vitakyc_sdk:
    path: ../vitakyc_sdk

flutter:
  plugin:
    platforms:
      android:
        package: com.vitakyc.flutter
        pluginClass: VitaKycPlugin
        dartPluginClass: FlutterKycHost
      ios:
        pluginClass: VitaKycPlugin
        dartPluginClass: FlutterKycHost
