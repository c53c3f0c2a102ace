# One image for every role: `serve`, `publish` and `node`.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# For compiler facts add libclang-19-dev, and for other histories mercurial or subversion.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git openssh-client universal-ctags \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /index symtrail \
    && install --directory --owner symtrail --mode 0700 /index
COPY --from=build /source/target/release/symtrail /usr/bin/symtrail
USER 10001
ENV SYMTRAIL_INDEX=/index/symtrail
VOLUME /index
EXPOSE 7878
ENTRYPOINT ["symtrail"]
