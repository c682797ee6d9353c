- name: an expired token is renewed in silence, even in an upload
  steps:
    - {do: configure, tokens: [$token, $next_token]}
    - {do: open}
    - {play: consent}
    - {play: identity}
    - {fault: error_page, to: PATCH, times: 3}
    - {do: record, step: document, files: {front: $big_picture}}
    - {check: emitted, name: network.retry, endpoint: uploads}
    - {happen: token_expires}
    - {play: submit}
    - {check: tokens_asked, count: 2}
    - {check: evidence, files: [$big_picture]}

- name: with no new token the customer resumes later, and loses nothing
  steps:
    - {do: configure, tokens: [$token, null]}
    - {do: open}
    - {play: consent}
    - {happen: token_expires}
    - {do: record, step: identity, body: $identity}
    - {do: sync, fails: E_SESSION_EXPIRED}
    - {happen: app_killed}
    - {do: configure, tokens: [$next_token]}
    - {do: open}
    - {do: sync, gives: {steps: {consent: completed, identity: completed}}}

- name: a bank that gives only expired tokens is not asked without end
  steps:
    - {do: configure, tokens: [$expired_token]}
    - {do: open, fails: E_SESSION_EXPIRED}
    - {check: tokens_asked, count: 2}

- name: a forged token is refused, with an alert and no retry
  steps:
    - {do: configure, tokens: [$forged_token]}
    - {do: open, fails: E_AUTH_INVALID}
    - {check: alerted, code: E_AUTH_INVALID}
    - {check: requests, to: PUT sessions, at_most: 1}

- name: a deep link for another user is refused before anything is sent
  steps:
    - {do: configure, current_user: $user, tokens: [$other_users_token]}
    - {do: open, fails: E_USER_MISMATCH}
    - {check: emitted, name: step.error, error_code: E_USER_MISMATCH}
    - {check: nothing_sent}

- name: another user's token neither opens the session nor shows its draft
  steps:
    - {play: up_to_the_document}
    - {happen: app_killed}
    - {do: configure, tokens: [$other_users_token]}
    - {do: open, fails: E_USER_MISMATCH}
    - {check: alerted, code: E_USER_MISMATCH}

- name: a renewed token for another user is refused
  steps:
    - {do: configure, tokens: [$token, $other_users_token]}
    - {do: open}
    - {happen: token_expires}
    - {do: cancel, fails: E_USER_MISMATCH}
    - {check: session, status: in_progress}

- name: the tenant cannot change, even after a restart
  steps:
    - {do: configure}
    - {do: configure, tenant_id: TN-AUTRE, fails: E_TENANT_LOCKED}
    - {happen: app_killed}
    - {do: configure, tenant_id: TN-AUTRE, fails: E_TENANT_LOCKED}
    - {play: start}

- name: an address in clear is refused
  steps:
    - {do: configure, api_base: $cleartext_url, fails: E_INSECURE_TRANSPORT}

- name: a hop in clear behind the proxy stops the onboarding
  appliance: {}
  steps:
    - {happen: proxy_in_clear}
    - {do: configure}
    - {do: open, fails: E_INSECURE_TRANSPORT}

- name: an SDK below the bank's minimum is told to update
  appliance: {minimum_sdk: {default: 99.0.0}}
  steps:
    - {do: configure}
    - {do: open, fails: E_SDK_OUTDATED}

- name: a rooted phone is flagged for review
  needs: root_signal
  steps:
    - {do: configure, rooted: true}
    - {do: open}
    - {check: warned, code: W_DEVICE_RISK_HIGH}

- name: a rooted phone is refused where the bank blocks those
  needs: root_signal
  appliance: {onboarding: {rooted_devices: block}}
  steps:
    - {do: configure, rooted: true}
    - {do: open, fails: W_DEVICE_RISK_HIGH}

- name: an intercepting proxy gets no byte of a request
  needs: pinning
  steps:
    - {certificate: interceptor}
    - {do: configure, pins: [$current_pin, $next_pin]}
    - {do: open, fails: E_PINNING_FAIL}
    - {check: nothing_sent}

- name: an app with both pins lives through a pin rotation
  needs: pinning
  steps:
    - {do: configure, pins: [$current_pin, $next_pin]}
    - {do: open}
    - {play: consent}
    - {certificate: next}
    - {play: identity}
    - {play: document}
    - {play: submit}

- name: an app with the wrong pin after a rotation stops, and its update carries on
  needs: pinning
  steps:
    - {play: start}
    - {play: consent}
    - {certificate: next}
    - {do: record, step: identity, body: $identity}
    - {do: sync, fails: E_PINNING_FAIL}
    - {check: requests, to: PUT identity, at_most: 0}
    - {happen: app_killed}
    - {do: configure, pins: [$next_pin]}
    - {do: open}
    - {do: sync, gives: {steps: {identity: completed}}}

- name: events and logs are scrubbed of personal numbers
  steps:
    - {play: up_to_the_document}
    - do: report_error
      step: identity
      code: E_INVALID_INPUT
      message: >-
        CIN 04815260, 04 81 52 61 or ٠٤٨١٥٢٦٢; passport ZX4815260 or H123456; IBAN TN59 1000 6035 1835 9847 8831 or
        FR7630006000011234567890189; phone +216 20 123 456 or 0021698765432
    - {check: events_stored, fields: {step.error: [message]}}
    - check: never_told
      texts: ["04815260", "81 52 61", "٤٨١٥٢٦٢", ZX4815260, H123456, "6035 1835", "9847 8831", "1234567890189",
              "123 456", "98765432", Trabelsi, $token]

- name: pins that are missing or malformed are refused at once
  needs: pin_list
  steps:
    - {do: configure, pins: [], fails: E_INVALID_INPUT}
    - {do: configure, pins: [$current_pin, sha256/AAAA], fails: E_INVALID_INPUT}

- name: a pinned key whose CA the phone does not trust gets no byte of a request
  needs: pin_list
  steps:
    - {do: configure, ca_file: null}
    - {do: open, fails: E_PINNING_FAIL}
    - {check: nothing_sent}

- name: a deep link gives the first token, and only for the signed-in user
  needs: links
  steps:
    - {do: configure}
    - {do: open, link: $link, fails: E_INVALID_INPUT}
    - {do: configure, current_user: "user:other"}
    - {do: open, link: $link, fails: E_USER_MISMATCH}
    - {check: nothing_sent}
    - {do: configure, current_user: $user}
    - {do: open, link: $link, gives: {status: in_progress}}
    - {check: tokens_asked, count: 0}
