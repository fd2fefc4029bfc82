# containers/build fills the context with one tool's list of packages and its lock files.
ARG BASE=docker.io/library/python:3.14-slim-bookworm
FROM ${BASE}
RUN --mount=type=bind,source=recipe,target=/mnt bash /mnt/install.sh
ENV PATH=/opt/python/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8
