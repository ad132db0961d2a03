version: v2
modules:
  - path: api
    lint:
      use:
        - STANDARD
        - COMMENT_ENUM
        - COMMENT_MESSAGE
        - COMMENT_RPC
        - COMMENT_SERVICE
      except:
        # As in Google's API Improvement Proposals, methods return resources and share them.
        - RPC_REQUEST_RESPONSE_UNIQUE
        - RPC_RESPONSE_STANDARD_NAME
    breaking:
      use:
        - FILE
  # Imported protos, put here by `make generate` so that buf needs no remote registry.
  - path: .cache/proto
