# Tests of docs/alerts.yml, which .ci/alerts runs. Each series has one value per minute.
#
# A test asks for the series ALERTS, so it also fails if an alert fires that it does not expect.
rule_files:
  - ../../../docs/alerts.yml
evaluation_interval: 1m

tests:
  - name: a healthy queue fires nothing
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0 1 0 30 2 0+0x60
      - series: delayqueue_failing_seconds{queue="fleet", instance="a"}
        values: 0 0 20 80 0+0x60
      - series: delayqueue_in_flight_age_seconds{queue="fleet", instance="a"}
        values: 0 2 62 122 0 1+0x60
      - series: delayqueue_dead{queue="fleet", instance="a"}
        values: 0+0x90
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[60m])
        eval_time: 60m
        exp_samples: []

  - name: one id with a due time in the past fires nothing
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0 0 86400 0+0x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[60m])
        eval_time: 60m
        exp_samples: []

  - name: no consumer fires one alert, however many processes report it
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0+60x20 0+0x10
      - series: delayqueue_overdue_seconds{queue="fleet", instance="b"}
        values: 0+60x20 0+0x10
      - series: delayqueue_pending{queue="mail", instance="a"}
        values: 5+0x90
      - series: delayqueue_overdue_seconds{queue="mail", instance="a"}
        values: 0+0x90
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="DelayQueueOverdue", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="DelayQueueOverdue", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 23m
        exp_samples: []
    alert_rule_test:
      - alertname: DelayQueueOverdue
        eval_time: 8m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: critical }
            exp_annotations:
              summary: "Queue fleet has no consumer, or its consumers cannot keep up."
              description: >-
                The tool's command 'status fleet' says why the queue is behind.

  - name: a missed scrape, a NaN and a low value do not delay an alert
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0 60 120 180 stale 300 NaN 420 0 540+60x5
      - series: delayqueue_overdue_seconds{queue="fleet", instance="b"}
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="DelayQueueOverdue", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples:
          - { labels: '{alertname="DelayQueueOverdue", queue="fleet"}', value: 1 }

  # Failed ids wait for their backoff, so they are not due.
  - name: every write failing fires although nothing is overdue
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_failing_seconds{queue="fleet", instance="a"}
        values: 0+60x6 NaN 480+60x12 0+0x10
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="DelayQueueFailing", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="DelayQueueFailing", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 23m
        exp_samples: []
    alert_rule_test:
      - alertname: DelayQueueFailing
        eval_time: 8m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: critical }
            exp_annotations:
              summary: "Every attempt on queue fleet fails."
              description: >-
                Check what the handler writes to. The tool's command 'status fleet' shows the last
                error.

  - name: one failure on an idle queue is not an outage
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_failing_seconds{queue="fleet", instance="a"}
        values: 0+60x5 0+0x30
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []

  - name: a stuck handler fires although nothing is overdue
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_in_flight_age_seconds{queue="fleet", instance="a"}
        values: 0+60x10 0+0x30
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="DelayQueueHandlerStuck", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 26m
        exp_samples: []
    alert_rule_test:
      - alertname: DelayQueueHandlerStuck
        eval_time: 6m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: warning }
            exp_annotations:
              summary: "A handler of queue fleet is stuck, or its process has died."
              description: >-
                Use the tool's command 'status fleet'. Then 'show fleet ID' names the process that
                holds an id.

  # It is interrupted after ten minutes, and starts again after the longest backoff.
  - name: a handler that is stuck in every attempt keeps its alert
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_in_flight_age_seconds{queue="fleet", instance="a"}
        values: 0+60x10 0+0x4 0+60x10
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - { labels: '{alertname="DelayQueueHandlerStuck", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 21m
        exp_samples:
          - { labels: '{alertname="DelayQueueHandlerStuck", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 22m
        exp_samples:
          - { labels: '{alertname="DelayQueueHandlerStuck", queue="fleet"}', value: 1 }

  - name: dead letters fire until they are gone, and are counted once
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_dead{queue="fleet", instance="a"}
        values: 0 0 3+0x8 0+0x10
      - series: delayqueue_dead{queue="fleet", instance="b"}
        values: 0 0 3+0x8 0+0x10
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="DelayQueueDeadLetters", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 16m
        exp_samples: []
    alert_rule_test:
      - alertname: DelayQueueDeadLetters
        eval_time: 2m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: warning }
            exp_annotations:
              summary: "Queue fleet has dead letters: 3."
              description: >-
                Read them with the tool's command 'dead fleet --by-error', fix the cause, and use
                'redrive'.

  - name: a paused queue fires only when the pause has lasted an hour
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 1+0x90
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0+60x90
      - series: delayqueue_failing_seconds{queue="fleet", instance="a"}
        values: 0+60x90
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[59m])
        eval_time: 59m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - { labels: '{alertname="DelayQueuePaused", queue="fleet"}', value: 1 }
    alert_rule_test:
      - alertname: DelayQueuePaused
        eval_time: 60m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: warning }
            exp_annotations:
              summary: "Queue fleet has been paused for an hour."
              description: >-
                If the pause is no longer needed, end it with the tool's command 'resume fleet'.

  - name: a resumed queue has time to catch up
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 1+0x20 0+0x30
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0+60x20 900 600 300 0+0x30
      - series: delayqueue_failing_seconds{queue="fleet", instance="a"}
        values: 0+60x21 0+0x30
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[50m])
        eval_time: 50m
        exp_samples: []

  - name: the pause of one queue does not silence another
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_paused{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0+60x20
      - series: delayqueue_paused{queue="mail", instance="a"}
        values: 1+0x90
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="DelayQueueOverdue", queue="fleet"}', value: 1 }

  - name: an unreachable Redis fires, although NaN is above no threshold
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5 5 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN 5+0x5
      - series: delayqueue_pending{queue="fleet", instance="b"}
        values: 5 5 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN 5+0x5
      - series: delayqueue_overdue_seconds{queue="fleet", instance="a"}
        values: 0 0 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN 0+0x5
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="DelayQueueUnreadable", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples: []
    alert_rule_test:
      - alertname: DelayQueueUnreadable
        eval_time: 6m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: critical }
            exp_annotations:
              summary: "Processes that cannot read queue fleet from Redis: 2."
              description: >-
                Redis is unreachable or refuses the calls, or the DelayQueue object has been closed.

  - name: a restart of the only process fires nothing
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5 5 5 NaN stale
      - series: delayqueue_pending{queue="fleet", instance="b"}
        values: _ _ _ _ _ _ NaN 5+0x30
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []

  - name: a queue whose processes are all gone fires, while another queue goes on
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5 5 5 stale
      - series: delayqueue_pending{queue="mail", instance="b"}
        values: 5+0x1500
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="DelayQueueNotReported", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 24h
        exp_samples:
          - { labels: '{alertname="DelayQueueNotReported", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 25h
        exp_samples: []
    alert_rule_test:
      - alertname: DelayQueueNotReported
        eval_time: 8m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: critical }
            exp_annotations:
              summary: "No process reports queue fleet."
              description: >-
                The processes have stopped, or Prometheus cannot scrape them. The other alerts
                cannot fire.

  - name: the alert goes on after a day if no queue at all is reported
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5 5 5 stale
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="DelayQueueNotReported", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 25h
        exp_samples:
          - { labels: '{alertname="DelayQueueNotReported"}', value: 1 }

  # The failing ids wait longer and longer, while the other ten are written five times per minute.
  - name: 90 of 100 vehicles that fail at every write fire within 11 minutes
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_retried_total{queue="fleet", instance="a"}
        values: 0 450 540 630 630 720 720 720 720 720 810 810 810 810 810 810+0x30
      - series: delayqueue_acked_total{queue="fleet", instance="a"}
        values: 0+50x45
      - series: delayqueue_died_total{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_failing_seconds{queue="fleet", instance="a"}
        values: 0+0x90
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples:
          - { labels: '{alertname="DelayQueueManyFailures", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - { labels: '{alertname="DelayQueueManyFailures", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: failures and acks of different processes give one share, and deaths count
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_retried_total{queue="fleet", instance="a"}
        values: 0+0x30
      - series: delayqueue_acked_total{queue="fleet", instance="a"}
        values: 0+0x30
      - series: delayqueue_died_total{queue="fleet", instance="a"}
        values: 0+30x30
      - series: delayqueue_retried_total{queue="fleet", instance="b"}
        values: 0+0x30
      - series: delayqueue_acked_total{queue="fleet", instance="b"}
        values: 0+30x30
      - series: delayqueue_died_total{queue="fleet", instance="b"}
        values: 0+0x90
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples:
          - { labels: '{alertname="DelayQueueManyFailures", queue="fleet"}', value: 1 }
    alert_rule_test:
      - alertname: DelayQueueManyFailures
        eval_time: 9m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: warning }
            exp_annotations:
              summary: "Many attempts on queue fleet keep failing: 50%."
              description: >-
                Some ids fail again and again while others succeed. The tool's command 'status fleet'
                shows the last error.

  - name: one burst of failures fires nothing
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_retried_total{queue="fleet", instance="a"}
        values: 0+0x10 5000+0x60
      - series: delayqueue_acked_total{queue="fleet", instance="a"}
        values: 0+100x90
      - series: delayqueue_died_total{queue="fleet", instance="a"}
        values: 0+0x90
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[60m])
        eval_time: 60m
        exp_samples: []

  - name: a small share of failures fires nothing
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_retried_total{queue="fleet", instance="a"}
        values: 0+50x90
      - series: delayqueue_acked_total{queue="fleet", instance="a"}
        values: 0+1000x90
      - series: delayqueue_died_total{queue="fleet", instance="a"}
        values: 0+0x90
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[60m])
        eval_time: 60m
        exp_samples: []

  - name: a few failures on a quiet queue fire nothing
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_retried_total{queue="fleet", instance="a"}
        values: 0+1x90
      - series: delayqueue_acked_total{queue="fleet", instance="a"}
        values: 0+1x90
      - series: delayqueue_died_total{queue="fleet", instance="a"}
        values: 0+0x90
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[60m])
        eval_time: 60m
        exp_samples: []

  - name: a total outage fires one alert and not two
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_retried_total{queue="fleet", instance="a"}
        values: 0+100x90
      - series: delayqueue_acked_total{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_died_total{queue="fleet", instance="a"}
        values: 0+0x90
      - series: delayqueue_failing_seconds{queue="fleet", instance="a"}
        values: 0+60x90
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples:
          - { labels: '{alertname="DelayQueueFailing", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="DelayQueueFailing", queue="fleet"}', value: 1 }

  - name: reports that are dropped after a timestamp from the future fire until they count again
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_stale_total{queue="fleet", instance="a"}
        values: 0+3000x11 33000+0x30
      - series: delayqueue_added_total{queue="fleet", instance="a"}
        values: 0+0x11 1+12x30
      - series: delayqueue_coalesced_total{queue="fleet", instance="a"}
        values: 0+3000x11 35988+2988x30
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - { labels: '{alertname="DelayQueueMostlyStale", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - { labels: '{alertname="DelayQueueMostlyStale", queue="fleet"}', value: 1 }
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 17m
        exp_samples: []
    alert_rule_test:
      - alertname: DelayQueueMostlyStale
        eval_time: 8m
        exp_alerts:
          - exp_labels: { queue: fleet, severity: warning }
            exp_annotations:
              summary: "Most adds to queue fleet are dropped as stale: 100%."
              description: >-
                A producer repeats old reports, or ids have versions from the future. The tool's
                command 'show fleet ID' gives the version of an id, and 'forget-version' frees it.

  - name: some late reports, and one replay of old ones, fire nothing
    interval: 1m
    input_series:
      - series: delayqueue_pending{queue="fleet", instance="a"}
        values: 5+0x90
      - series: delayqueue_stale_total{queue="fleet", instance="a"}
        values: 0+100x10 50000+100x60
      - series: delayqueue_added_total{queue="fleet", instance="a"}
        values: 0+100x90
      - series: delayqueue_coalesced_total{queue="fleet", instance="a"}
        values: 0+900x10 58800+900x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[60m])
        eval_time: 60m
        exp_samples: []
