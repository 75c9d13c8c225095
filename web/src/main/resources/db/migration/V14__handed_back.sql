-- Every certificate that was handed back. One enrollment may have many, and any may be forged.
create table if not exists handed_back (
  seq              bigint primary key,
  enrollment       bigint not null,
  certificate_hash varchar(64) not null,
  serial           varchar(130) not null,
  not_after        bigint not null
);
create index if not exists handed_back_by_enrollment on handed_back (enrollment);
create index if not exists handed_back_by_hash on handed_back (certificate_hash);
create index if not exists handed_back_by_serial on handed_back (serial);
