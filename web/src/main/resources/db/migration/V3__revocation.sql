-- Each statement may run twice, because H2 cannot undo them if the service is killed in between.

-- Each CA that has signed a certificate of the ledger. Its id follows from its name and its key.
create table if not exists issuing_cas (
  id          varchar(32) primary key,
  -- As in the setting kegver.ca.issuer.
  issuer      varchar(16) not null,
  -- Its own certificate first, in PEM.
  chain       varchar not null,
  -- The CRL address that its newest certificate names.
  crl_url     varchar,
  last_expiry bigint not null
);

-- The plain HTTP ports that certificates name, which the service must keep open.
create table if not exists http_ports (
  port         int primary key,
  needed_until bigint not null
);

-- Why an enrollment's certificate is revoked. The time is in the table enrollments.
create table if not exists revocations (
  enrollment bigint primary key,
  reason     varchar(32) not null,
  -- Null until the certificate exists, and for an imported one.
  ca_id      varchar(32),
  -- The ledger row that last changed this one.
  seq        bigint not null
);
create index if not exists revocations_by_ca on revocations (ca_id, seq);

-- The line of renewals that each key belongs to. A line is named by the hash of its first key.
create table if not exists key_lines (
  key_hash varchar(64) primary key,
  line     varchar(64) not null,
  added_at bigint not null
);
create index if not exists keys_by_line on key_lines (line, added_at);

-- Keys that were marked as compromised before lines existed, and whose line has unmarked keys.
-- An administrator decides on each, since the mark may only have stood for a retired key.
create table if not exists uncut_lines (
  key_hash varchar(64) primary key
);

-- Each allowed enrollment that was asked for with the certificate of an earlier one.
create table if not exists replacements (
  seq      bigint primary key,
  replaces bigint not null
);
create index if not exists replacements_by_earlier on replacements (replaces);

-- The key of the client certificate that asked for a ticket, where one did.
create table if not exists ticket_clients (
  binding  varchar(64) primary key,
  key_hash varchar(64) not null
);

create index if not exists enrollments_by_requester on enrollments (requester_id);
