TOOL := scripts/tool

.PHONY: generate

generate: .cache/proto ## Regenerate Go code and api/openapi.json from the protobuf sources
	$(TOOL) buf format --write api
	$(TOOL) buf generate
	mv .cache/openapi/fitledger.swagger.json api/openapi.json

# The protos that ours import.
.cache/proto: $(TOOL)
	rm -rf $@ $@.new
	mkdir -p $@.new/google/api $@.new/google/rpc $@.new/google/type $@.new/protoc-gen-openapiv2/options
	google=$$($(TOOL) --path google-proto-files)/google && \
		for file in api/annotations api/field_behavior api/http api/httpbody rpc/status type/date; do \
			cp "$$google/$$file.proto" $@.new/google/$$file.proto || exit 1; \
		done
	go mod download github.com/grpc-ecosystem/grpc-gateway/v2
	cp "$$(go list -m -f '{{.Dir}}' github.com/grpc-ecosystem/grpc-gateway/v2)"/protoc-gen-openapiv2/options/*.proto \
		$@.new/protoc-gen-openapiv2/options
	mv $@.new $@
