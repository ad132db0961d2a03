FROM --platform=$BUILDPLATFORM node:24-trixie-slim AS web
WORKDIR /src/web
COPY web/package.json web/package-lock.json ./
RUN npm ci
COPY . /src
RUN npm run build

FROM --platform=$BUILDPLATFORM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=web /src/web/static/app web/static/app
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags '-s -w' -o /fitledger ./cmd/fitledger

# Not an empty image: the binary links to glibc, with which it loads the embedded ClickHouse.
FROM debian:trixie-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /fitledger /usr/local/bin/
RUN useradd --uid 10001 --create-home --home-dir /var/lib/fitledger fitledger
USER 10001
VOLUME /var/lib/fitledger
ENV HOME=/var/lib/fitledger FITLEDGER_DATA=/var/lib/fitledger/data FITLEDGER_HTTP=0.0.0.0:8080 FITLEDGER_GRPC=0.0.0.0:50051
EXPOSE 8080 50051
# The first start may download the embedded ClickHouse.
HEALTHCHECK --interval=10s --timeout=10s --start-period=10m CMD ["fitledger", "ready"]
ENTRYPOINT ["fitledger"]
# It refuses to start until it is given a certificate, or --allow-plaintext.
CMD ["serve"]
