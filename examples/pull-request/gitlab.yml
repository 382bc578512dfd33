# For .gitlab-ci.yml. It shows findings in a merge request, and fails on one of high severity or worse.
# It expects rtk's repository in the variable RTK_REPOSITORY, and a provider's key in a masked variable.
review:
  image: rust:latest
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    BASE: origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
  script:
    - (cd /tmp && cargo install --locked --no-default-features --git "$RTK_REPOSITORY")
    - git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$BASE"
    - rtk review "$BASE" --no-project-files --format gitlab --max-cost 1 --timeout 10m > review.json
  artifacts:
    when: always
    reports:
      codequality: review.json
