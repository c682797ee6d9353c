include: ../../../../../Sources/Clients/Dart/analysis_options.yaml
