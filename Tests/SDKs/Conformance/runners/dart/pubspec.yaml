name: runner
publish_to: none

environment:
  sdk: ^3.8.0

dependencies:
  vitakyc_sdk:
    path: ../../../../../Sources/Clients/Dart/vitakyc_sdk
