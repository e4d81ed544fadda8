# The GitHub App's manifest. The /setup page adds this server's addresses and submits it.
name: Emblem
description: Shows which commits deserve a closer look, learned from a repository's own bug fixes.
public: false

default_permissions:
  checks: write # The risk check, and the questions with their buttons.
  contents: read # The mirror, and comments on commits.
  issues: write # The report issue, and replies to commands.
  merge_queues: read # The risk check in a merge queue.
  metadata: read # Whether someone who answers has write access.
  pull_requests: write # Reactions and replies in a pull request's conversation.

# GitHub sends its global events, such as `installation`, unasked, and refuses a manifest that lists one.
default_events:
  - check_run
  - check_suite
  - commit_comment
  - issue_comment
  - issues
  - merge_group
  - pull_request
  - push
  - repository
