-- One row for each certificate, under the number of its ledger row. A decision may have several.
create table if not exists certificates (
  seq          bigint primary key,
  enrollment   bigint not null,
  requester_id varchar(80) not null,
  -- These two are the requester's, and empty for none.
  profile      varchar(32) not null,
  team         varchar(64) not null,
  -- As in daily_counts: online, offline or none.
  assurance    varchar(16) not null,
  serial       varchar(130) not null,
  -- The SANs, one to a line.
  names        varchar not null,
  issued_at    bigint not null,
  not_after    bigint not null,
  revoked_at   bigint,
  compromised  boolean not null
);
create index if not exists certificates_by_enrollment on certificates (enrollment);
create index if not exists certificates_by_time on certificates (issued_at desc, seq desc);
create index if not exists certificates_by_expiry on certificates (not_after desc, seq desc);
create index if not exists certificates_by_revocation on certificates (revoked_at desc, seq desc);
create index if not exists certificates_by_compromise on certificates (compromised, issued_at desc, seq desc);
create index if not exists certificates_by_requester on certificates (requester_id, issued_at desc, seq desc);
create index if not exists certificates_by_profile on certificates (profile, issued_at desc, seq desc);
create index if not exists certificates_by_team on certificates (team, issued_at desc, seq desc);

-- Each client whose latest allowed decision, the one of this number, had no proof.
create table if not exists unproved_clients (
  seq          bigint primary key,
  -- Empty for step-ca, which names no requester.
  requester_id varchar(80) not null,
  names_hash   varchar(64) not null,
  names        varchar not null,
  profile      varchar(32) not null,
  team         varchar(64) not null,
  -- The mildest mode that refuses it, and the code of that refusal.
  refused_from varchar(16) not null,
  refusal      varchar(32) not null,
  -- The last day since 1970 on which it is listed.
  last_day     bigint not null
);
create index if not exists unproved_by_client on unproved_clients (requester_id, names_hash);
create index if not exists unproved_by_mode on unproved_clients (refused_from, last_day desc, seq desc);

-- The route, on a verified key's first decision for another CA, until a certificate comes back.
alter table enrollments add column if not exists unreturned varchar(16);
create index if not exists enrollments_by_unreturned on enrollments (unreturned, decided_at desc, seq desc);

-- Counts of the three above, kept as they change. The class Tally says what each one holds.
create table if not exists tallies (
  tally   varchar(16) not null,
  bucket  bigint not null,
  profile varchar(32) not null,
  team    varchar(64) not null,
  kind    varchar(64) not null,
  total   bigint not null,
  primary key (tally, bucket, profile, team, kind)
);
