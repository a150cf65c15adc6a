-- Every company and person here is made up.

create table enquiries (id text primary key, name text, contact text, email text, budget real, starts_on text);
insert into enquiries values
  ('cedar', 'Cedar Clinics', 'Chidi Okafor', 'chidi@cedar.example', 36000, '2027-04-05'),
  ('dune', 'Dune Surf School', 'Dora Pike', 'dora@dune.example', 2500, '2027-05-03');

create table clients (id text primary key, name text, contact text, email text, status text, led_by text);
insert into clients values
  ('acme', 'Acme Freight', 'Alex Moreau', 'alex@acme.example', 'contracted', 'priya'),
  ('birch', 'Birch & Daughters', 'Bea Birch', 'bea@birch.example', 'contracted', 'tom'),
  ('elm', 'Elm Housing', 'Emre Aydin', 'emre@elm.example', 'active', 'noor'),
  ('fjord', 'Fjord Ferries', 'Freya Lund', 'freya@fjord.example', 'active', 'noor'),
  ('gale', 'Gale Energy', 'Gus Tanaka', 'gus@gale.example', 'active', 'tom'),
  ('heath', 'Heath Books', 'Hana Novak', 'hana@heath.example', 'active', 'marco'),
  ('iris', 'Iris Optics', 'Ines Duarte', 'ines@iris.example', 'active', 'priya');

create table agreements (client_id text primary key, fee real, payment_days integer, starts_on text, signed integer);
insert into agreements values
  ('acme', 48000, 30, '2027-03-01', true),
  ('birch', 22000, 30, '2027-03-15', false);

create table timesheets (id text primary key, client_id text, month text, hours real, rate real, disputed integer);
insert into timesheets
select column1, column2, strftime('%Y-%m', 'now', 'start of month', '-1 month'), column3, column4, column5 from (values
  ('T-101', 'elm', 62, 150, false),
  ('T-102', 'fjord', 40.5, 180, false),
  ('T-103', 'gale', 88, 165, true),
  ('T-104', 'heath', 0, 150, false),
  ('T-105', 'iris', 12, 200, false));

create table invoices (
  number integer primary key, timesheet_id text, client_id text, month text, amount real,
  void integer default false, operation_id text unique);
create table credits (client_id text, amount real, operation_id text unique);

create table staff (id text primary key, name text, status text, last_day text, successor text);
insert into staff values
  ('priya', 'Priya Raman', 'employed', null, null),
  ('tom', 'Tom Weller', 'employed', null, null),
  ('noor', 'Noor Haddad', 'leaving', date('now', '-1 day'), 'tom'),
  ('marco', 'Marco Bellini', 'leaving', date('now', '+14 days'), 'priya');

create table accounts (person_id text, system text, open integer);
insert into accounts select id, column1, true from staff, (values ('mail'), ('crm'), ('vpn'));

create table equipment (item text primary key, held_by text);
insert into equipment values ('laptop 14', 'noor'), ('door pass 31', 'noor'), ('laptop 9', 'marco');
