-- A form that was sent, so that it acts once on all instances.
create table if not exists sent_forms (
  id      varchar(64) primary key,
  sent_at bigint not null,
  -- Encrypted. It is null while the form is at work, and empty once it is no longer kept.
  answer  varchar
);

-- A search for new parameters. Its instance renews alive_at for as long as it runs.
create table if not exists running_rotations (
  id         varchar(32) primary key,
  actor      varchar not null,
  started_at bigint not null,
  alive_at   bigint not null
);
