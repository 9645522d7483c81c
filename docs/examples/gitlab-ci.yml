# Add to .gitlab-ci.yml. Put in your mtqa repository's address and your paths.
translations:
  image: python:3.12
  variables:
    MTQA_CACHE: $CI_PROJECT_DIR/.mtqa-cache
  cache:
    key: mtqa-encoder-1
    paths: [.mtqa-cache/]
    when: always  # Keep the encoder even when the gate fails the job.
  script:
    - pip install "git+https://git.example.com/mtqa-plugin.git"
    - mtqa check locales/ -t terms.tbx --no-write --fail-on major --report mtqa.xml --report review.html
  artifacts:
    when: always
    paths: [review.html]
    reports:
      junit: mtqa.xml
