# This file has not been built or tested. From the repository's root:
#   docker build -f examples/Dockerfile -t rtk .
#   docker run -p 127.0.0.1:9847:9847 -e MCP_AUTH_TOKEN -e OPENAI_API_KEY -v rtk:/data rtk
FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --no-default-features --path . --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates python3 && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home rtk && install -d -o rtk /data
COPY --from=build /usr/local/bin/rtk /usr/local/bin/
USER rtk
ENV REASONING_TOOLS_HOME=/data
EXPOSE 9847
ENTRYPOINT ["rtk"]
CMD ["serve", "--host", "0.0.0.0"]
