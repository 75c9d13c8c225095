-- What a grant has beyond its names. A requester with none of it has no entry.
create table if not exists grant_details (
  requester_id varchar(80) primary key,
  -- One to a line, as in DNS:**.example.org.
  patterns     varchar not null,
  -- Empty for none, as is the team, which is the account that made the code.
  profile      varchar(32) not null,
  team         varchar(64) not null
);
