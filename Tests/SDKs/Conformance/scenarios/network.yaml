- name: an upload resumes after a cut, in requests of at most 512 KiB
  steps:
    - {play: up_to_the_document}
    - {fault: cut, to: PATCH, after: 100000}
    - {do: record, step: document, files: {front: $big_picture}}
    - {play: submit}
    - {check: evidence, files: [$big_picture]}
    - {check: upload_traffic, largest_request: 524288, resumed_within: 100000}
    - {check: requests, to: POST uploads, at_most: 1}

- name: an upload resumes after a dead battery
  steps:
    - {play: up_to_the_document}
    - {fault: cut, to: PATCH, after: 200000}
    - {fault: drop, to: uploads/, times: 1000}
    - {do: record, step: document, files: {front: $big_picture}}
    - {check: emitted, name: network.retry, endpoint: uploads}
    - {happen: app_killed}
    - {network: up}
    - {play: start}
    - {play: submit}
    - {check: evidence, files: [$big_picture]}
    - {check: requests, to: POST uploads, at_most: 1}

- name: retries wait 1 s, 2 s and so on up to 60 s, with jitter
  steps:
    - {do: configure, speed: 200}
    - {do: open}
    - {fault: error_page, to: PUT consent, times: 8}
    - {play: consent}
    - {check: warned, code: W_NETWORK_RETRY}
    - {check: delays, endpoint: steps, seconds: [1, 2, 4, 8, 16, 32, 60, 60]}

- name: a crash of the appliance is waited out for as long as Retry-After says
  steps:
    - {do: configure, speed: 1}
    - {do: open}
    - {happen: appliance_crashes}
    - {do: record, step: consent, body: {version: "2026-01", accepted: true}}
    - {check: told_to_wait, to: PUT consent}
    - {happen: appliance_returns}
    - {do: sync, gives: {steps: {consent: completed}}}
    - {check: waited_as_told, to: PUT consent}

- name: a lost reply doubles nothing
  product: COMPTE_COURANT
  steps:
    - {fault: lose_reply, to: POST uploads}
    - {fault: lose_reply, to: PATCH}
    - {fault: lose_reply, to: PUT document}
    - {fault: lose_reply, to: POST challenges}
    - {fault: lose_reply, to: POST events}
    - {fault: lose_reply, to: POST submit}
    - {play: up_to_the_document}
    - {play: document}
    - {do: record, step: selfie, files: {image: $picture}}
    - {do: challenge, kind: liveness, keep: challenge}
    - {do: record, step: liveness, body: {challenge: $challenge}, files: {frames: [$picture]}}
    - {play: submit}
    - {check: audited, type: upload.completed, count: 3}
    - {check: audited, type: challenge.issued, count: 1}
    - {check: events_stored, fields: {}}

- name: offline at a cold start, the draft is readable and captures wait for the network
  steps:
    - {play: up_to_the_document}
    - {network: down}
    - {happen: app_killed}
    - {do: configure}
    - {do: open, gives: {steps: {identity: completed, document: pending}}}
    - {check: warned, code: W_OFFLINE}
    - {do: read, step: identity, gives: $identity}
    - {do: record, step: document, files: {front: $big_picture}, gives: {steps: {document: queued}}}
    - {check: stored_on_phone, at_least: 1500000}
    - {happen: app_killed}
    - {check: session, steps: {document: pending}}
    - {network: up}
    - {play: start}
    - {play: submit}
    - {check: evidence, files: [$big_picture]}
    - {check: stored_on_phone, at_most: 300}

- name: offline, the signed-in user's draft opens although the bank can give no token
  steps:
    - {do: configure, current_user: $user}
    - {do: open}
    - {play: consent}
    - {network: down}
    - {happen: app_killed}
    - {do: configure, current_user: $user, tokens: [null, null, $next_token]}
    - {do: open, gives: {steps: {consent: completed}}}
    - {check: warned, code: W_OFFLINE}
    - {network: up}
    - {play: identity}

- name: offline with no draft, opening waits, and earlier events are held for the session
  steps:
    - {fault: error_page, to: PUT sessions, times: 2}
    - {play: start}
    - {check: warned, code: W_OFFLINE}
    - {check: events_stored, fields: {sdk.initialized: [], network.retry: [], session.started: []}}
