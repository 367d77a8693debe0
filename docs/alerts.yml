# Prometheus alert rules for the meters of DelayQueueMetrics. docs/metrics.md explains each alert.
#
# "The tool" is the command-line tool of docs/cli.md: java -jar delay-queue.jar --url URL COMMAND
#
# The thresholds suit the library's default settings and a scrape at least once per minute.
#
# Every process reports the same gauges, so "max by (queue)" makes one alert per queue. A gauge is
# read through max_over_time, so that one missed scrape, NaN or low value does not restart "for"
# or end an alert. Both functions ignore NaN unless they have no other value.
groups:
  - name: delay-queue
    rules:
      # "for" is longer than the range, so that one high value does not fire the alert. An id that
      # is added with a time in the past gives such a value.
      - alert: DelayQueueOverdue
        expr: |
          max by (queue) (max_over_time(delayqueue_overdue_seconds[2m])) > 120
          unless max by (queue) (max_over_time(delayqueue_paused[2m])) == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Queue {{ $labels.queue }} has no consumer, or its consumers cannot keep up."
          description: >-
            The tool's command 'status {{ $labels.queue }}' says why the queue is behind.

      # After a single failure on an idle queue, the gauge grows for five minutes, so the threshold
      # is above that. It also keeps growing during a pause, although nothing is tried.
      - alert: DelayQueueFailing
        expr: |
          max by (queue) (max_over_time(delayqueue_failing_seconds[2m])) > 330
          unless max by (queue) (max_over_time(delayqueue_paused[2m])) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Every attempt on queue {{ $labels.queue }} fails."
          description: >-
            Check what the handler writes to. The tool's command 'status {{ $labels.queue }}' shows
            the last error.

      # The range is longer than the longest backoff, so it holds an attempt of every failing id.
      # "for" is longer than the range, so that one burst of failures does not fire the alert. A few
      # failures on a quiet queue do not count, and a total outage has the alert above.
      - alert: DelayQueueManyFailures
        expr: |
          (
            sum by (queue) (increase(delayqueue_retried_total[6m]) + increase(delayqueue_died_total[6m])) > 10
          )
          / sum by (queue) (
            increase(delayqueue_retried_total[6m]) + increase(delayqueue_died_total[6m])
            + increase(delayqueue_acked_total[6m])
          ) > 0.2
          unless max by (queue) (max_over_time(delayqueue_failing_seconds[2m])) > 330
          unless max by (queue) (max_over_time(delayqueue_paused[2m])) == 1
        for: 8m
        labels:
          severity: warning
        annotations:
          summary: "Many attempts on queue {{ $labels.queue }} keep failing: {{ $value | humanizePercentage }}."
          description: >-
            Some ids fail again and again while others succeed. The tool's command 'status
            {{ $labels.queue }}' shows the last error.

      # Stale adds count as coalesced too, so the divisor is the number of all adds.
      - alert: DelayQueueMostlyStale
        expr: |
          (sum by (queue) (increase(delayqueue_stale_total[5m])) > 10)
          / sum by (queue) (increase(delayqueue_added_total[5m]) + increase(delayqueue_coalesced_total[5m]))
          > 0.5
        for: 7m
        labels:
          severity: warning
        annotations:
          summary: "Most adds to queue {{ $labels.queue }} are dropped as stale: {{ $value | humanizePercentage }}."
          description: >-
            A producer repeats old reports, or ids have versions from the future. The tool's command
            'show {{ $labels.queue }} ID' gives the version of an id, and 'forget-version' frees it.

      # A worker interrupts a handler at maxHandlingTime, and the gauge then starts again from zero.
      # So the threshold must be below maxHandlingTime, and the range must be longer than the
      # threshold plus the longest backoff.
      - alert: DelayQueueHandlerStuck
        expr: |
          max by (queue) (max_over_time(delayqueue_in_flight_age_seconds[15m])) > 300
        labels:
          severity: warning
        annotations:
          summary: "A handler of queue {{ $labels.queue }} is stuck, or its process has died."
          description: >-
            Use the tool's command 'status {{ $labels.queue }}'. Then 'show {{ $labels.queue }} ID'
            names the process that holds an id.

      - alert: DelayQueueDeadLetters
        expr: |
          max by (queue) (max_over_time(delayqueue_dead[5m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "Queue {{ $labels.queue }} has dead letters: {{ $value }}."
          description: >-
            Read them with the tool's command 'dead {{ $labels.queue }} --by-error', fix the cause,
            and use 'redrive'.

      # A pause silences the first three alerts, so a forgotten pause needs its own.
      - alert: DelayQueuePaused
        expr: |
          max by (queue) (max_over_time(delayqueue_paused[2m])) == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Queue {{ $labels.queue }} has been paused for an hour."
          description: >-
            If the pause is no longer needed, end it with the tool's command 'resume
            {{ $labels.queue }}'.

      # NaN is the only value that differs from itself.
      - alert: DelayQueueUnreadable
        expr: |
          count by (queue) (
            max_over_time(delayqueue_pending[2m]) != max_over_time(delayqueue_pending[2m])
          )
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Processes that cannot read queue {{ $labels.queue }} from Redis: {{ $value }}."
          description: >-
            Redis is unreachable or refuses the calls, or the DelayQueue object has been closed.

      # The first part names a queue that was reported within the last day. The second part has no
      # name to give: it applies when no queue at all was reported in that time.
      - alert: DelayQueueNotReported
        expr: |
          (
            count by (queue) (count_over_time(delayqueue_pending[1d]))
            unless count by (queue) (count_over_time(delayqueue_pending[2m]))
          )
          or absent_over_time(delayqueue_pending[1d])
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "No process reports {{ with $labels.queue }}queue {{ . }}{{ else }}any queue{{ end }}."
          description: >-
            The processes have stopped, or Prometheus cannot scrape them. The other alerts cannot
            fire.
