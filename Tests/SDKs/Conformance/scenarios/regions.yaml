# Sections 2 and 6 of the specification. `$far_url` leads to a second appliance, with its own database, through a
# proxy that shows the `next` key.

- name: one pin set serves two regions, and each appliance gets only its own session
  needs: regions
  far_appliance: {}
  steps:
    - do: configure
      pins: [$current_pin, $next_pin]
      regions: [{tenant_id: TN-BANQUEX, api_base: $url}, {tenant_id: TN-BANQUEX, api_base: $far_url}]
      tokens: [$token, $far_token]
    - {do: open}
    - {play: consent}
    - {do: open, gives: {steps: {consent: pending}}}
    - {play: consent}
    - {play: identity}
    - {play: document}
    - {do: submit, gives: {type: submitted, sessionId: $far_session}}
    - {check: session, status: in_progress, steps: {consent: completed, identity: pending}}
    - {check: far_session, steps: {document: completed}}
    - {check: regions_apart}

- name: a region gives the tenant too, which is then locked
  needs: regions
  far_appliance: {tenant_id: MA-BANQUEX}
  steps:
    - do: configure
      pins: [$current_pin, $next_pin]
      regions: [{tenant_id: MA-BANQUEX, api_base: $far_url}, {tenant_id: TN-BANQUEX, api_base: $url}]
      tokens: [$far_token, $token]
    - {do: open}
    - {play: consent}
    - {check: far_session, steps: {consent: completed}}
    - {do: open, fails: E_TENANT_LOCKED}
    - {check: nothing_sent}

- name: a region whose key the build lacks gets no byte of a request
  needs: regions
  steps:
    - {certificate: interceptor}
    - {do: configure, pins: [$current_pin, $next_pin], regions: [{tenant_id: TN-BANQUEX, api_base: $url}]}
    - {do: open, fails: E_PINNING_FAIL}
    - {check: nothing_sent}

- name: when the bank cannot name the region, its last answer serves
  needs: regions
  steps:
    - {do: configure, regions: [null, {tenant_id: TN-BANQUEX, api_base: $url}]}
    - {do: open, fails: E_UNAVAILABLE}
    - {do: open}
    - {play: consent}
    - {happen: app_killed}
    - {do: configure, regions: [null]}
    - {do: open}
    - {play: identity}
