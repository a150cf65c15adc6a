begin immediate;
create table if not exists suppliers (id text primary key, account text);
create table if not exists orders (
    id text primary key, supplier text, ordered integer, received integer, unit_price text, budget_holder text
);
create table if not exists payments (
    operation text primary key, supplier text, number text, order_id text, amount text, account text
);
insert or ignore into suppliers values ('paperco', '021-4471'), ('chairworks', '026-9014');
insert or ignore into orders values
    ('PO-1', 'paperco', 3, 3, '19.99', 'bo'),
    ('PO-2', 'chairworks', 40, 40, '312.50', 'bea'),
    ('PO-3', 'paperco', 100, 80, '4.10', 'bo'),
    ('PO-4', 'chairworks', 2, 2, '189.00', 'bea');
pragma user_version = 1;
commit;
