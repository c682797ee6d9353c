# One entry for each SDK. Commands run in the repository's root, and {out} is a folder of the runner's own.
# `lacks` gives the reason to skip the scenarios that need an ability.

web:
  build: esbuild Tests/Conformance/runners/web.ts --bundle --log-level=warning --outfile={out}/runner.js
  page_script: "{out}/runner.js"
  lacks:
    pinning: a page cannot see the server's key, so it relies on HSTS and the browser's trust store
    root_signal: a browser gives no sign of a rooted phone

node:
  build: esbuild Tests/Conformance/runners/node.js --bundle --platform=node --log-level=warning --outfile={out}/runner.js
  command: node {out}/runner.js

swift:
  build: env VITAKYC_SDK=1 swift build --quiet --scratch-path .build/sdk --product ConformanceRunner
  command: .build/sdk/debug/ConformanceRunner
