-- The SANs that a request asked for, one to a line, cut at 2,000 characters.
alter table enrollments add column if not exists names varchar default '' not null;
-- Whether it was allowed without a Receipt, by a mode or by an imported record.
alter table enrollments add column if not exists unproved boolean default false not null;
create index if not exists enrollments_by_proof on enrollments (unproved, decided_at desc, seq desc);

-- With its enrollment's time, the matches of a name can be sorted from this index alone.
alter table enrollment_names add column if not exists decided_at bigint default 0 not null;
create index if not exists names_by_time on enrollment_names (name, decided_at, seq);

create index if not exists compromised_by_time on compromised_keys (marked_at desc);

-- H2 reads an index in one direction only, and what expires next is listed first.
create index if not exists certificates_by_next_expiry on certificates (not_after, seq);
