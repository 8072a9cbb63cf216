groups:
  - name: reattempt
    rules:
      # `max_over_time` remembers a give-up through a restart.
      - alert: CallsGiveUp
        expr: |
          time() - max by (function, name, reason) (
            max_over_time(reattempt_last_give_up_timestamp_seconds{reason!~"not_retryable|cancelled|dropped"}[5m])
          ) < 300
      - alert: CallIsStuck
        expr: |
          sum by (function, name) (increase(reattempt_stuck_retries_total[15m]) > 0 and reattempt_retrying_calls > 0)
      # Choose your own bound, in retries a second.
      - alert: RetriesFloodADependency
        expr: sum by (function, name) (rate(reattempt_retries_total[5m])) > 10
