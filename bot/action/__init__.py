"""The GitHub Action: the risk check in a workflow, without a server. action.yml runs it."""
