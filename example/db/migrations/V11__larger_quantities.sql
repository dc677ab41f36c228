ALTER TABLE order_lines ALTER quantity TYPE integer;

CREATE INDEX ON orders (updated_at);
