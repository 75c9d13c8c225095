-- The seal of each ledger row, which only the holder of the storage key can make.
create table if not exists ledger_seals (
  seq     bigint primary key,
  -- Whether the row was written before seals existed, and was sealed at the upgrade.
  adopted boolean not null,
  -- What goes with the row but stays out of exports, such as the hash of a code.
  annex   varchar not null,
  seal    varchar(64) not null
);

-- The ledger rows that vouch for each account, its password and its token.
create table if not exists account_rows (
  name         varchar(64) primary key,
  created_seq  bigint not null,
  password_seq bigint not null,
  token_seq    bigint not null
);

-- Differences between the tables and the chain. While there is one, no instance issues.
create table if not exists stops (
  seq    bigint primary key,
  reason varchar not null
);

-- The CA that signed each certificate. An imported one has none.
create table if not exists certificate_cas (
  certificate_seq bigint primary key,
  ca_id           varchar(32) not null
);

-- The rows at which a restore ended all unused tickets.
create table if not exists ticket_ends (
  seq      bigint primary key,
  ended_at bigint not null
);

-- Revoked certificates whose enrollments were lost in a restore.
create table if not exists lost_revocations (
  certificate_hash varchar(64) primary key,
  seq              bigint not null,
  ca_id            varchar(32),
  serial           varchar not null,
  not_after        bigint not null,
  revoked_at       bigint not null,
  reason           varchar(32) not null
);

-- Each CA's newest CRL, encrypted under the storage key, so that all instances serve the same one.
create table if not exists newest_crls (
  ca_id      varchar(32) primary key,
  crl_number bigint not null,
  sealed     varchar not null
);

-- Each rebuild of the tables. A CRL from before it may lack a revocation.
create table if not exists rebuilds (
  seq bigint primary key
);
