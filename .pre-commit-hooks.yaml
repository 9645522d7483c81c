- id: mtqa
  name: mtqa check
  description: Fail on major findings in translation files.
  language: python
  entry: mtqa check --no-write --quiet
  args: [--model, none, --fail-on, major]
  files: &translations (?i)\.(xlf|xliff|sdlxliff|mqxliff|mxliff|txlf|tmx|po)$
  require_serial: true

- id: mtqa-clean
  name: mtqa clean
  description: Fail on translation files that still hold mtqa's notes or scores.
  language: python
  entry: mtqa clean --check
  files: *translations
  require_serial: true
