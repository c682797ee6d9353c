analyzer:
  language:
    strict-casts: true
    strict-inference: true
    strict-raw-types: true

formatter:
  page_width: 110

linter:
  rules:
    - always_declare_return_types
    - annotate_overrides
    - avoid_dynamic_calls
    - avoid_print
    - await_only_futures
    - camel_case_types
    - cancel_subscriptions
    - directives_ordering
    - discarded_futures
    - empty_catches
    - non_constant_identifier_names
    - only_throw_errors
    - prefer_final_fields
    - prefer_final_locals
    - prefer_single_quotes
    - unawaited_futures
    - unnecessary_parenthesis
    - unrelated_type_equality_checks
    - use_rethrow_when_possible
