-- Run once, on a new server. Temporal's account can't open the ledger, nor Remit's account Temporal's databases.
\getenv remit_password REMIT_DB_PASSWORD
\getenv temporal_password TEMPORAL_DB_PASSWORD

create role remit login password :'remit_password';
create role temporal login password :'temporal_password';

create database remit owner remit;
create database temporal owner temporal;
create database temporal_visibility owner temporal;

revoke all on database remit, temporal, temporal_visibility from public;
