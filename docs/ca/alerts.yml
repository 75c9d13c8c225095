# Prometheus alert rules for the KEGVER service. Name this file under rule_files, and
# scrape /actuator/prometheus of each instance in a job called kegver.
groups:
  - name: kegver
    rules:
      - alert: KegverDown
        expr: up{job="kegver"} == 0 or absent(up{job="kegver"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: An instance cannot be scraped.
      - alert: KegverNotReady
        expr: kegver_ready == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: An instance cannot enroll. /actuator/health says why.
      - alert: KegverShareServerMissing
        expr: kegver_share_server_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The share server {{ $labels.server }} does not answer with the service's epoch. The overview says why."
      # An earlier CA's key does not count for readiness, but its CRL needs it.
      - alert: KegverTooFewShareServers
        expr: kegver_share_servers_answering < kegver_share_servers_threshold
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Too few share servers answer, so the {{ $labels.role }} CA cannot sign."
      - alert: KegverShareFilesUnused
        expr: kegver_share_files_unused == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A shared key's folder has new files that the service does not use. The overview says why.
      - alert: KegverTablesDiffer
        expr: kegver_ledger_tables_differ == 1
        labels: {severity: critical}
        annotations:
          summary: The database differs from the ledger, so nothing is issued.
      - alert: KegverExpiresInMonths
        expr: kegver_expiry_timestamp_seconds{what!="tls-certificate"} - time() < 120 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.what }} expires within 120 days. The overview page says what to do."
      # The service replaces tls-pin itself, so that one wakes nobody.
      - alert: KegverExpiresInDays
        expr: kegver_expiry_timestamp_seconds{what!="tls-pin"} - time() < 10 * 86400
        for: 1h
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.what }} expires within 10 days, or has expired."
      # An operator's own TLS certificate often lasts only 90 days, so it gets less notice.
      - alert: KegverTlsCertificateExpires
        expr: kegver_expiry_timestamp_seconds{what="tls-certificate"} - time() < 25 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Your own TLS certificate expires within 25 days.
      - alert: KegverNextParameters
        expr: (kegver_parameters_next_timestamp_seconds - time() > 0) < 90 * 86400
        for: 1h
        labels: {severity: info}
        annotations:
          summary: New parameters take over within 90 days. Check that each plugin has them.
      - alert: KegverRevocationsOwed
        expr: kegver_revocations_owed > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A CA has not confirmed a revocation, so clients may still accept the certificate.
      # The counter does not exist before its first event, which increase() alone would miss.
      - alert: KegverBindingSeen
        expr: >-
          increase(kegver_tickets_total{outcome="binding-seen"}[1h]) > 0
          or (kegver_tickets_total{outcome="binding-seen"}
          unless kegver_tickets_total{outcome="binding-seen"} offset 1h)
        labels: {severity: warning}
        annotations:
          summary: A ticket request was repeated. Devices may share the state of their random generator.
      - alert: KegverFallback
        expr: increase(kegver_fallbacks_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: A requester or a name that had a verified key was allowed one without proof.
      # A key that was never used stays in the count, so only growth alerts.
      # If you hand step-ca's certificates back, remove the choice of route.
      - alert: KegverCertificatesNotReturned
        expr: delta(kegver_unreturned_keys{route="any-ca"}[1d]) > 0
        labels: {severity: warning}
        annotations:
          summary: More verified keys have had no certificate handed back for 7 days. The overview lists them.
      - alert: KegverJointSetupDue
        expr: kegver_parameters_ceremony_due_timestamp_seconds < time()
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The service makes no parameters alone. Run the next joint setup with your witness, and install its result.
