# Scenarios for `promtool test rules rules_test.yml`. `_x10` is ten scrapes without the series.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a site's first give-up fires, for five minutes
    interval: 1m
    input_series:
      - series: 'reattempt_last_give_up_timestamp_seconds{function="shop::get",name="get",reason="exhausted"}'
        values: _x10 590x30
    alert_rule_test:
      - { eval_time: 9m, alertname: CallsGiveUp, exp_alerts: [] }
      - { eval_time: 10m, alertname: CallsGiveUp, exp_alerts: [{ exp_labels: { function: "shop::get", name: get, reason: exhausted } }] }
      - { eval_time: 14m, alertname: CallsGiveUp, exp_alerts: [{ exp_labels: { function: "shop::get", name: get, reason: exhausted } }] }
      - { eval_time: 15m, alertname: CallsGiveUp, exp_alerts: [] }

  - name: a caller's own timeout, a shutdown and a final answer do not fire
    interval: 1m
    input_series:
      - series: 'reattempt_last_give_up_timestamp_seconds{function="shop::get",name="get",reason="dropped"}'
        values: _x10 590+60x10
      - series: 'reattempt_last_give_up_timestamp_seconds{function="shop::get",name="get",reason="cancelled"}'
        values: _x10 590+60x10
      - series: 'reattempt_last_give_up_timestamp_seconds{function="shop::get",name="get",reason="not_retryable"}'
        values: _x10 590+60x10
    alert_rule_test:
      - { eval_time: 10m, alertname: CallsGiveUp, exp_alerts: [] }
      - { eval_time: 18m, alertname: CallsGiveUp, exp_alerts: [] }

  - name: a busy site whose calls each fail once and recover is neither stuck nor a flood
    interval: 1m
    input_series:
      - series: 'reattempt_retries_total{function="shop::get",name="get",reason="failed"}'
        values: 0+300x60
      - series: 'reattempt_stuck_retries_total{function="shop::get",name="get"}'
        values: 0x60
      - series: 'reattempt_retrying_calls{function="shop::get",name="get"}'
        values: 3x60
    alert_rule_test:
      - { eval_time: 50m, alertname: CallIsStuck, exp_alerts: [] }
      - { eval_time: 50m, alertname: RetriesFloodADependency, exp_alerts: [] }

  - name: a loop that waits six minutes is stuck, between its retries too
    interval: 1m
    input_series:
      - series: 'reattempt_stuck_retries_total{function="shop::get",name="get"}'
        values: 0x17 1x5 2x5 3x5 4x5
      - series: 'reattempt_retrying_calls{function="shop::get",name="get"}'
        values: 1x41
    alert_rule_test:
      - { eval_time: 17m, alertname: CallIsStuck, exp_alerts: [] }
      - { eval_time: 18m, alertname: CallIsStuck, exp_alerts: [{ exp_labels: { function: "shop::get", name: get } }] }
      - { eval_time: 29m, alertname: CallIsStuck, exp_alerts: [{ exp_labels: { function: "shop::get", name: get } }] }
      - { eval_time: 41m, alertname: CallIsStuck, exp_alerts: [{ exp_labels: { function: "shop::get", name: get } }] }

  - name: one call is stuck among many that recover
    interval: 1m
    input_series:
      - series: 'reattempt_retries_total{function="shop::get",name="get",reason="failed"}'
        values: 0+306x60
      - series: 'reattempt_stuck_retries_total{function="shop::get",name="get"}'
        values: 0x14 6+6x45
      - series: 'reattempt_retrying_calls{function="shop::get",name="get"}'
        values: 4x60
    alert_rule_test:
      - { eval_time: 14m, alertname: CallIsStuck, exp_alerts: [] }
      - { eval_time: 15m, alertname: CallIsStuck, exp_alerts: [{ exp_labels: { function: "shop::get", name: get } }] }
      - { eval_time: 50m, alertname: CallIsStuck, exp_alerts: [{ exp_labels: { function: "shop::get", name: get } }] }

  - name: a stuck call that ends is no longer stuck
    interval: 1m
    input_series:
      - series: 'reattempt_stuck_retries_total{function="shop::get",name="get"}'
        values: 0x14 6+6x4 30x20
      - series: 'reattempt_retrying_calls{function="shop::get",name="get"}'
        values: 1x19 0x20
    alert_rule_test:
      - { eval_time: 19m, alertname: CallIsStuck, exp_alerts: [{ exp_labels: { function: "shop::get", name: get } }] }
      - { eval_time: 20m, alertname: CallIsStuck, exp_alerts: [] }

  - name: a key that was stuck, and has been up since, is no longer stuck
    interval: 1m
    input_series:
      - series: 'reattempt_stuck_retries_total{function="shop::get",name="get"}'
        values: 0x14 6+6x4 30x40
      - series: 'reattempt_retrying_calls{function="shop::get",name="get"}'
        values: 1x60
    alert_rule_test:
      - { eval_time: 19m, alertname: CallIsStuck, exp_alerts: [{ exp_labels: { function: "shop::get", name: get } }] }
      - { eval_time: 36m, alertname: CallIsStuck, exp_alerts: [] }

  - name: twenty retries a second are a flood
    interval: 1m
    input_series:
      - series: 'reattempt_retries_total{function="shop::get",name="get",reason="failed"}'
        values: 0+1200x10
    alert_rule_test:
      - { eval_time: 10m, alertname: RetriesFloodADependency, exp_alerts: [{ exp_labels: { function: "shop::get", name: get } }] }
