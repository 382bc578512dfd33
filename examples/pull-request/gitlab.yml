# For .gitlab-ci.yml. It shows findings in a merge request, and fails on one of high severity or worse.
# The variable RTK_RELEASE is the address of a release's files: rtk's repository, then /releases/download/TAG.
# A provider's key goes in a masked variable.
review:
  image: buildpack-deps:trixie-scm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    BASE: origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
  script:
    - curl -fsSL "$RTK_RELEASE/rtk-linux-x86_64.tar.gz" | tar -xz -C /usr/local/bin rtk
    - git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$BASE"
    - rtk review "$BASE" --no-project-files --no-stdin --format gitlab --max-cost 1 --timeout 10m > review.json
  artifacts:
    when: always
    reports:
      codequality: review.json

# GitLab compares a merge request's report with its target branch's, and shows nothing while that has none.
# So this runs for every commit of the branches that are merged into, and its report is kept.
review-baseline:
  image: buildpack-deps:trixie-scm
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
  script:
    - echo '[]' > review.json
  artifacts:
    expire_in: never
    reports:
      codequality: review.json
