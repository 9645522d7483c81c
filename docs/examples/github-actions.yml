# Save as .github/workflows/translations.yml. Put in your mtqa repository's address and your paths.
name: Translations
on: [pull_request]
permissions:
  contents: read
  actions: read # This and the next are for code scanning only.
  security-events: write
jobs:
  mtqa:
    runs-on: ubuntu-latest
    env:
      MTQA_CACHE: ${{ github.workspace }}/.mtqa-cache
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install "git+https://git.example.com/mtqa-plugin.git"
      # Restored and saved apart, so that the encoder is kept even when the gate fails the job.
      - id: encoder
        uses: actions/cache/restore@v5
        with:
          path: .mtqa-cache
          key: mtqa-encoder-1
      - run: mtqa download
      - if: steps.encoder.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: .mtqa-cache
          key: mtqa-encoder-1
      - run: mtqa check locales/ -t terms.tbx --no-write --fail-on major --report mtqa.md --report review.html --report mtqa.sarif
      - if: always() && hashFiles('mtqa.md') != ''
        run: cat mtqa.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: review
          path: review.html
      # A private repository needs GitHub Code Security for this step.
      - if: always() && hashFiles('mtqa.sarif') != ''
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: mtqa.sarif
