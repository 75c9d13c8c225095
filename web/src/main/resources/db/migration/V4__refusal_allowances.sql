-- What refused requests have stored so far, so that it can be bounded.

create table if not exists refusal_allowances (
  -- A requester's id, or the hash of a key that the issuer refused.
  owner        varchar(80) not null,
  kind         varchar(16) not null,
  -- The day that the counts are of, or -1 if they never start anew.
  epoch_day    bigint not null,
  whole_rows   int not null,
  short_rows   int not null,
  stored_bytes bigint not null,
  primary key (owner, kind)
);
