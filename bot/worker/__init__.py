"""The process that runs jobs: its queue, retries, schedule and supervisor."""
