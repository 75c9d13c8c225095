-- The ledger row that last ordered an enrollment's revocation.
alter table enrollments add column if not exists order_seq bigint;
-- The ledger row in which an administrator last recorded that another CA has revoked it.
alter table enrollments add column if not exists recorded_seq bigint;
