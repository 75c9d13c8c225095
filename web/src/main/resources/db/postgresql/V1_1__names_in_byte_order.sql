-- A search by prefix reads a range of this index, which a language's order would scatter.
alter table enrollment_names alter column name type varchar(255) collate "C";
