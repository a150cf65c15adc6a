# Temporal's dynamic configuration.
limit.maxIDLength:  # the most that its PostgreSQL tables hold
  - value: 255
# These two shorten the round trip between a run's moves, as on the embedded server.
system.enableActivityEagerExecution:
  - value: true
history.transferProcessorMaxPollRPS:
  - value: 1000
# After repeated failures Temporal would wait up to ten minutes for a task that a dead worker had taken.
history.workflowTaskRetryMaxInterval:
  - value: 5s
