# What the phone keeps, when openings and corrections follow one another.

- name: a late reply to a closed flow does not overwrite the draft of the next one
  product: COMPTE_COURANT
  steps:
    - {play: up_to_the_document}
    - {fault: hold_reply, to: PUT document}
    - {do: record, step: document, files: {front: $picture}}
    - {check: reply_held, to: PUT document}
    - {do: open}
    - {do: sync, gives: {steps: {document: completed}}}
    - {fault: error_page, to: POST uploads, times: 1000}
    - {do: record, step: selfie, files: {image: $picture}, gives: {steps: {selfie: queued}}}
    - {happen: held_replies_arrive}
    - {happen: app_killed}
    - {network: up}
    - {play: start}
    - {do: sync, gives: {steps: {selfie: completed}}}

- name: a second correction offline does not bring back the document that the first one reset
  steps:
    - {play: up_to_the_document}
    - {play: document}
    - {network: down}
    - {do: record, step: identity, body: $other_document, gives: {steps: {document: pending}}}
    - {do: record, step: identity, body: $other_document_and_name, gives: {steps: {document: pending}}}
    - {network: up}
    - {do: sync, gives: {steps: {identity: completed, document: pending}}}
    - {play: document}
    - {play: submit}

- name: a session that has ended does not stand in for the user's next one
  steps:
    - {do: configure, current_user: $user}
    - {do: open}
    - {do: cancel, gives: {type: cancelled}}
    - {happen: app_killed}
    - {do: configure, current_user: $user, tokens: [null, $new_sessions_token]}
    - {do: open, gives: {status: in_progress}}
    - {play: consent}

- name: a refused token for another session does not hide the user's draft
  steps:
    - {do: configure, current_user: $user}
    - {do: open}
    - {play: consent}
    - {happen: app_killed}
    - {do: configure, current_user: $user, tokens: [$new_sessions_forged_token]}
    - {do: open, fails: E_AUTH_INVALID}
    - {network: down}
    - {happen: app_killed}
    - {do: configure, current_user: $user, tokens: [null]}
    - {do: open, gives: {steps: {consent: completed}}}

- name: an empty or oversized file is refused at once, and the capture that waits is kept
  appliance: {limits: {upload_bytes: 1048576}}
  steps:
    - {play: up_to_the_document}
    - {network: down}
    - {do: record, step: document, files: {front: $picture}}
    - {do: record, step: document, files: {front: ""}, fails: E_INVALID_INPUT}
    - {do: record, step: document, files: {front: $big_picture}, fails: E_TOO_LARGE}
    - {network: up}
    - {play: submit}
    - {check: evidence, files: [$picture]}

- name: no part of a number stays in a text that is cut short, in a code or in a capture's name
  steps:
    - {play: start}
    - {do: report_error, step: identity, code: E 07654321, message: $number_at_the_cut}
    - {do: report_poor_capture, capture: front 09182736}
    - {check: emitted, name: capture.quality.low}
    - {check: never_told, texts: ["0481526", "07654321", "09182736"]}
