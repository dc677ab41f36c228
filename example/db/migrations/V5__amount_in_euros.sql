ALTER TABLE orders RENAME amount TO amount_eur;
