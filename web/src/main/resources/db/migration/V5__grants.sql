-- What each requester may ask for, as DER in hexadecimal. No decision reads the text in requesters.
create table if not exists grants (
  requester_id varchar(80) primary key,
  subject_der  varchar not null,
  names_der    varchar not null
);
