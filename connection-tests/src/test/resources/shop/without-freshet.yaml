databaseChangeLog:
  - changeSet:
      id: customer
      author: shop
      changes:
        - sqlFile: { path: shop/first/V1__customer.sql }
