-- What a grant has beyond its names. A requester with none of it has no entry.
create table if not exists grant_details (
  requester_id varchar(80) primary key,
  -- One to a line, as in DNS:**.example.org.
  patterns     varchar not null,
  -- Empty for none, as is the team, which is the account that made the code.
  profile      varchar(32) not null,
  team         varchar(64) not null
);

-- The profile and the team of each decision that has either, for lists and counts.
create table if not exists enrollment_groups (
  seq        bigint primary key,
  decided_at bigint not null,
  profile    varchar(32) not null,
  team       varchar(64) not null
);
create index if not exists groups_by_profile on enrollment_groups (profile, decided_at desc, seq desc);
create index if not exists groups_by_team on enrollment_groups (team, decided_at desc, seq desc);
