-- Prices may now be free text, such as 'on request'.
ALTER TABLE orders ALTER amount_eur TYPE text;

-- Couriers want a number to call.
ALTER TABLE customers ADD mobile_phone varchar(20);

-- Match the words on the new pages.
ALTER TABLE subscriptions RENAME plan TO tier;
ALTER TABLE shipments RENAME TO deliveries;
