databaseChangeLog:
  - include: { file: shop/without-freshet.yaml }
  - include: { file: "classpath:io/freshet/postgres/migration/changelog.yaml" }
