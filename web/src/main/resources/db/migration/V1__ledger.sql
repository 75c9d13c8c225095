-- One script for H2 and PostgreSQL. Times are milliseconds since 1970, and hashes hexadecimal.
-- The ledger is the record. The other tables are its working state and its indexes, and are
-- written in the same transaction as the row that they follow from.

create table ledger (
  seq         bigint primary key,
  recorded_at bigint not null,
  kind        varchar(40) not null,
  body        varchar not null,
  hash        varchar(64) not null
);

-- Every writer locks this one row first, which puts all instances' writes in one order.
create table ledger_head (
  id   int primary key,
  seq  bigint not null,
  hash varchar(64) not null
);
insert into ledger_head values (1, 0, repeat('0', 64));

create table checkpoints (
  seq        bigint primary key,
  hash       varchar(64) not null,
  signed_at  bigint not null,
  public_key varchar(64) not null,
  signature  varchar(128) not null
);

-- What has been imported from plugins, so that the same again adds nothing.
create table imports (
  digest varchar(64) primary key,
  seq    bigint not null
);

create table policies (
  seq    bigint primary key,
  digest varchar(64) not null
);

create table parameter_sets (
  fingerprint     varchar(64) primary key,
  seq             bigint not null,
  pem             varchar not null,
  -- Encrypted under the data folder's storage key. Null for sets that are kept only for audits.
  ticket_key      varchar,
  distrusted_from bigint
);

create table accounts (
  name          varchar(64) primary key,
  role          varchar(16) not null,
  password_hash varchar(200) not null,
  token_hash    varchar(64) unique,
  disabled      boolean not null
);

create table requesters (
  id         varchar(80) primary key,
  seq        bigint not null,
  label      varchar not null,
  subject    varchar not null,
  -- One to a line, as in DNS:example.org.
  names      varchar not null,
  -- These three are null for a requester that has no code.
  code_hash  varchar(64) unique,
  expires_at bigint,
  max_uses   int,
  uses       int not null,
  attempts   int not null,
  disabled   boolean not null
);
create index requesters_by_seq on requesters (seq);

create table tickets (
  binding      varchar(64) primary key,
  seq          bigint not null,
  requester_id varchar(80) not null,
  ticket_hash  varchar(64) not null,
  issued_at    bigint not null,
  by_code      boolean not null,
  used         boolean not null
);
create index tickets_by_use on tickets (used, issued_at desc);

create table verified_keys (
  key_hash     varchar(64) primary key,
  requester_id varchar(80) not null,
  names_hash   varchar(64) not null,
  first_seq    bigint not null,
  latest_seq   bigint not null,
  receipt      varchar not null
);

create table compromised_keys (
  key_hash  varchar(64) primary key,
  seq       bigint not null,
  marked_at bigint not null
);

-- One row for each decision, under the number of its ledger row.
create table enrollments (
  seq              bigint primary key,
  decided_at       bigint not null,
  route            varchar(16) not null,
  requester_id     varchar(80) not null,
  subject          varchar not null,
  key_hash         varchar(64),
  request_hash     varchar(64),
  verdict          varchar(32),
  decision         varchar(32) not null,
  flagged          boolean not null,
  -- These four are null unless the key is verified, and tell of its first enrollment.
  first_seq        bigint,
  verified_at      bigint,
  parameters       varchar(64),
  online           boolean,
  used_code        boolean not null,
  state            varchar(16) not null,
  lease_until      bigint,
  certificate_seq  bigint,
  certificate_hash varchar(64),
  serial           varchar(130),
  not_after        bigint,
  revoked_at       bigint,
  -- Whether the issuer has yet to be told of the revocation.
  revocation_owed  boolean not null
);
create index enrollments_by_key on enrollments (key_hash);
create index enrollments_by_certificate on enrollments (certificate_hash);
create index enrollments_by_serial on enrollments (serial);
create index enrollments_by_time on enrollments (decided_at desc, seq desc);
create index enrollments_by_verdict on enrollments (verdict, decided_at desc, seq desc);
create index enrollments_by_flag on enrollments (flagged, decided_at desc, seq desc);
create index enrollments_by_state on enrollments (state, decided_at desc, seq desc);
create index enrollments_by_mode on enrollments (online, decided_at desc, seq desc);
create index enrollments_by_debt on enrollments (revocation_owed, decided_at desc, seq desc);
create index enrollments_by_parameters on enrollments (parameters, verified_at desc, seq desc);
create index enrollments_by_revocation on enrollments (revoked_at);

-- Orders that EJBCA has not finished with: a call that went unanswered, or an approval's number.
create table ejbca_orders (
  enrollment       bigint primary key,
  unanswered_since bigint,
  approval         bigint
);

-- Each name and each value of the subject, in lower case, for search.
create table enrollment_names (
  name varchar(255) not null,
  seq  bigint not null,
  primary key (name, seq)
);
create index names_by_enrollment on enrollment_names (seq, name);

-- What the overview shows, counted as it happens so that it costs the same at any size.
create table daily_counts (
  epoch_day bigint not null,
  verdict   varchar(32) not null,
  decision  varchar(32) not null,
  assurance varchar(16) not null,
  total     bigint not null,
  primary key (epoch_day, verdict, decision, assurance)
);
