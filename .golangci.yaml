version: "2"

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
    depguard:
      rules:
        product:
          files: ["!$test", "!**/internal/testing/testenv/**", "!**/internal/testing/apptest/**", "!**/internal/testing/proctest/**", "!**/internal/testing/sampletest/**", "!**/e2e/**", "!**/bench/**"]
          deny:
            - {pkg: github.com/fitledger/fitledger/internal/testing/testenv, desc: it is for tests}
            - {pkg: github.com/stretchr/testify, desc: it is for tests}
        edge:
          files: ["**/server/*.go"]
          deny:
            - {pkg: database/sql, desc: SQL belongs in store}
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
