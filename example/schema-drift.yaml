sources:
  shop:
    migrations: db/migrations
    dialect: postgres
    # In your own repository leave this out, and git says which files are pending.
    applied: V11__larger_quantities.sql

pipelines:
  analytics:
    tool: whaly
    warehouse: bigquery
    sync: incremental
    cursor: updated_at
    tables: [orders, order_lines, products]
    since: V5__amount_in_euros.sql
  billing:
    tool: zuora
    warehouse: redshift
    tables: [subscriptions]
    reservedNames: [Account, Invoice]
  audit:
    tool: ibm-cdc
    warehouse: db2
    tables: [shipments, deliveries]
  masked-copy:
    tool: neosync
    job: neosync/job.json
