version: v2
inputs:
  - directory: api
plugins:
  - local: [scripts/tool, protoc-gen-go]
    out: api
    opt: paths=source_relative
  - local: [scripts/tool, protoc-gen-go-grpc]
    out: api
    opt: paths=source_relative
  - local: [scripts/tool, protoc-gen-grpc-gateway]
    out: api
    opt: paths=source_relative
  - local: [scripts/tool, protoc-gen-openapiv2]
    out: .cache/openapi
    strategy: all
    opt:
      - allow_merge=true
      - merge_file_name=fitledger
      - json_names_for_fields=false
      - openapi_naming_strategy=simple
      - simple_operation_ids=true
      - proto3_optional_nullable=true
  # The source of the OpenAPI 3 document. It also has the messages of uploads, which have no HTTP rule.
  - local: [scripts/tool, protoc-gen-openapiv2]
    out: .cache/openapi
    strategy: all
    opt:
      - allow_merge=true
      - merge_file_name=with_uploads
      - json_names_for_fields=false
      - openapi_naming_strategy=simple
      - simple_operation_ids=true
      - proto3_optional_nullable=true
      - generate_unbound_methods=true
