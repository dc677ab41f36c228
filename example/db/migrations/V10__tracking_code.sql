-- Some databases already got this column by hand.
DO $$
BEGIN
  IF NOT EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_name = 'shipments' AND column_name = 'tracking_code'
  ) THEN
    ALTER TABLE shipments ADD tracking_code varchar(40);
  END IF;
END $$;
