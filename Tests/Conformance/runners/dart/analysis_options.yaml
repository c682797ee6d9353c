include: ../../../../Sources/Dart/analysis_options.yaml
