databaseChangeLog:
  # However it is included, the history knows it by this name.
  - logicalFilePath: io/freshet/postgres/migration/changelog.yaml
  - changeSet:
      id: freshet-tables
      author: freshet
      runOnChange: true
      changes:
        - sqlFile:
            path: R__freshet_tables.sql
            relativeToChangelogFile: true
            splitStatements: false
