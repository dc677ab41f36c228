ALTER TABLE customers
  ADD first_name varchar(80),
  ADD last_name varchar(80);

UPDATE customers
SET first_name = split_part(name, ' ', 1), last_name = split_part(name, ' ', 2), updated_at = now();

ALTER TABLE customers DROP name;
