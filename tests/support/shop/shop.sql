pragma journal_mode = wal;
create table orders (id text primary key, status text, total real, email text, note text default '');
create table refunds (id integer primary key, order_id text, amount real, operation_id text, void integer default 0);
create table emails (order_id text, recipient text, body text);
create table tags (order_id text, tag text, primary key (order_id, tag));
create table log (what text);
create table faults (tool text, kind text);
create table released (yes integer);
insert into orders (id, status, total, email) values
  ('A1', 'delivered', 80, 'a1@example.com'),
  ('A2', 'delivered', 900, 'a2@example.com'),
  ('A3', 'shipped', 50, 'a3@example.com'),
  ('A4', 'delivered', 5000, 'a4@example.com'),
  ('A5', 'delivered', 5000, 'a5@example.com');
