-- The mode under which the service allowed a key without proof. It is null for all other rows.
alter table enrollments add column if not exists unproved_mode varchar(16);
-- The code with which the next stricter mode would have refused such a key.
alter table enrollments add column if not exists next_refusal varchar(32);
-- Whether its requester or one of its names had a verified key before.
alter table enrollments add column if not exists fallback boolean default false not null;
create index if not exists enrollments_by_fallback on enrollments (fallback, decided_at desc, seq desc);

-- A key without proof stays with its requester and its names, as a verified one does.
create table if not exists unproved_keys (
  key_hash     varchar(64) primary key,
  requester_id varchar(80) not null,
  names_hash   varchar(64) not null,
  first_seq    bigint not null,
  latest_seq   bigint not null
);

-- The hash of each requester and name that has had a verified key, with the first such decision.
create table if not exists verified_holders (
  holder varchar(64) primary key,
  seq    bigint not null
);
