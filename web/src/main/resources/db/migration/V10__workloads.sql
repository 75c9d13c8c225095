-- The new keys of each instance of a workload, which are limited for each week.
create table if not exists workload_keys (
  requester_id varchar(80) not null,
  seq          bigint not null,
  added_at     bigint not null,
  primary key (requester_id, seq)
);
