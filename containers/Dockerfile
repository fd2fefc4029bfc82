# containers/build fills the context with one tool's list of packages and its lock files.
ARG BASE=docker.io/library/python:3.14-slim-bookworm
FROM ${BASE}
COPY recipe /recipe
RUN bash /recipe/install.sh && rm -r /recipe
ENV PATH=/opt/python/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8
