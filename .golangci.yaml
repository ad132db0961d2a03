version: "2"

run:
  build-tags: [browser]

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - fatcontext
    - gocognit
    - gocritic
    - godox
    - gosec
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - musttag
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - revive
    - rowserrcheck
    - sloglint
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # Imports point one way. Each rule lists what a group may import from this module, and denies the rest.
    # docs/architecture.md shows the order.
    depguard:
      rules:
        platform:
          files: ["**/internal/platform/**", "!$test"]
          list-mode: lax
          deny: &module [{pkg: github.com/fitledger/fitledger, desc: "imports point one way; see docs/architecture.md"}]
          allow:
            - github.com/fitledger/fitledger/internal/platform
        fitness:
          files: ["**/internal/fitness/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform/apperr
            - github.com/fitledger/fitledger/internal/fitness
        scope:
          files: ["**/internal/access/scope/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform/apperr
            - github.com/fitledger/fitledger/internal/platform/lists
            - github.com/fitledger/fitledger/internal/fitness
        databases:
          files: ["**/store/*.go", "**/analytics/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
        shardrouter:
          files: ["**/shardrouter/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/store
        outbox:
          files: ["**/outbox/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/shardrouter
        access:
          files: ["**/internal/access/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/internal/access
        jobs:
          files: ["**/internal/jobs/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/internal/access/scope
        ledger:
          files: ["**/internal/ledger/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/shardrouter
            - github.com/fitledger/fitledger/internal/access/scope
        campaigns:
          files: ["**/internal/campaigns/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/api
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/shardrouter
            - github.com/fitledger/fitledger/internal/access
            - github.com/fitledger/fitledger/internal/jobs
            - github.com/fitledger/fitledger/internal/ledger
            - github.com/fitledger/fitledger/internal/campaigns
        students:
          files: ["**/internal/students/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/api
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/shardrouter
            - github.com/fitledger/fitledger/internal/access
            - github.com/fitledger/fitledger/internal/jobs
            - github.com/fitledger/fitledger/internal/ledger
            - github.com/fitledger/fitledger/internal/students
        files:
          files: ["**/internal/files/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/api
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/shardrouter
            - github.com/fitledger/fitledger/internal/access
            - github.com/fitledger/fitledger/internal/jobs
            - github.com/fitledger/fitledger/internal/ledger
            - github.com/fitledger/fitledger/internal/campaigns
            - github.com/fitledger/fitledger/internal/students
            - github.com/fitledger/fitledger/internal/files
        reports:
          files: ["**/internal/reports/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/api
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/shardrouter
            - github.com/fitledger/fitledger/analytics
            - github.com/fitledger/fitledger/outbox
            - github.com/fitledger/fitledger/internal/access/scope
            - github.com/fitledger/fitledger/internal/files/sheet
            - github.com/fitledger/fitledger/internal/files/titleblock
            - github.com/fitledger/fitledger/internal/reports
        operations:
          files: ["**/internal/operations/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/fitledger/fitledger/internal/platform
            - github.com/fitledger/fitledger/internal/fitness
            - github.com/fitledger/fitledger/api
            - github.com/fitledger/fitledger/store
            - github.com/fitledger/fitledger/shardrouter
            - github.com/fitledger/fitledger/internal/access
            - github.com/fitledger/fitledger/internal/jobs
            - github.com/fitledger/fitledger/internal/ledger
            - github.com/fitledger/fitledger/analytics
            - github.com/fitledger/fitledger/internal/reports
            - github.com/fitledger/fitledger/internal/operations
        server:
          files: ["**/server/*.go", "!$test"]
          deny:
            - {pkg: github.com/fitledger/fitledger/internal/app, desc: "a package takes its own options, not the configuration"}
            - {pkg: github.com/fitledger/fitledger/shardrouter, desc: handlers call a service}
        sql:
          files: ["**/internal/**", "**/server/*.go", "**/shardrouter/*.go", "**/outbox/*.go", "!**/internal/testing/**", "!**/internal/platform/chembed/**", "!**/internal/platform/sqltrace/**", "!$test"]
          deny:
            - {pkg: database/sql, desc: SQL belongs in store}
            - {pkg: github.com/ClickHouse, desc: statements for ClickHouse belong in analytics}
        product:
          files: ["!$test", "!**/internal/testing/**", "!**/e2e/**", "!**/bench/**"]
          deny:
            - {pkg: github.com/fitledger/fitledger/internal/testing, desc: it is for tests}
            - {pkg: github.com/stretchr/testify, desc: it is for tests}
    gocognit:
      min-complexity: 35
    gosec:
      excludes:
        - G104 # errcheck does this
        - G115 # ids and hundredths change width all the time, within limits that the domain checks
        - G204 # the commands that are run are this program and the test servers
        - G304 # the paths that are opened are the operator's own
        - G404 # demo data and property tests are seeded on purpose
        - G703 # as G304
        - G704 # and so are the URLs that are fetched
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
    sloglint:
      static-msg: true
      key-naming-case: snake
    testifylint:
      disable:
        - encoded-compare # stored formats are tested byte for byte
        - float-compare # values are exact hundredths
        - require-error
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [containedctx, gocognit, gosec, noctx, unparam]

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/fitledger/fitledger]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
