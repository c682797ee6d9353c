Pod::Spec.new do |s|
  s.name = "vitakyc_flutter"
  s.version = "2.0.0"
  s.summary = "The iOS half of vitakyc_sdk"
  s.authors = "VitaKYC"
  # CocoaPods wants these two, and uses neither for a Flutter plugin.
  s.homepage = "https://vitakyc.example"
  s.source = { :path => "." }
  s.platforms = { :ios => "15.0" }
  s.swift_version = "6.0"
  # `make sdks` puts the Swift SDK's sources in Classes/VitaKYC.
  s.source_files = "Classes/**/*.swift"
  s.pod_target_xcconfig = {
    "DEFINES_MODULE" => "YES",
    "OTHER_SWIFT_FLAGS" => "$(inherited) -package-name VitaKYC"
  }
  s.dependency "Flutter"
end
