#!/usr/bin/env bash
# Runs inside an image that is being built, for Docker and Singularity alike. Images hold no code of ours.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")"
export DEBIAN_FRONTEND=noninteractive

# An image that is cut short is built again, so nothing need wait for the disk.
install() { apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io "$@" >/dev/null; }

apt-get update -qq
# Java's packages fail without this folder, which slim images lack.
mkdir -p /usr/share/man/man1
read -ra packages <<<"$(cat packages)"
install procps "${packages[@]}"

locks=(./*.lock)
if ((${#locks[@]})); then
    [[ -f certificates.pem ]] && export PIP_CERT=$PWD/certificates.pem SSL_CERT_FILE=$PWD/certificates.pem
    # InMoose is compiled on installation.
    if [[ -f batch.lock ]]; then install g++; fi
    "$(realpath "$(command -v python3)")" -m venv /opt/python
    # uv installs several times as fast as pip. It is among the locked packages of every image that has ours.
    options=(--quiet --no-cache-dir --require-hashes --no-deps)
    installer=(/opt/python/bin/pip install)
    if sed -n '/^uv==/,/[^\\]$/p' "${locks[0]}" | grep . >/tmp/uv.txt; then
        "${installer[@]}" "${options[@]}" -r /tmp/uv.txt
        installer=(/opt/python/bin/uv pip install --python /opt/python/bin/python --compile-bytecode)
    fi
    for lock in "${locks[@]}"; do
        "${installer[@]}" "${options[@]}" -r "$lock"
    done
    # kallisto's makers ship it inside a Python package.
    for program in /opt/python/lib/*/site-packages/kb_python/bins/linux/kallisto/kallist[o]; do
        cp "$program" /usr/local/bin && chmod +x /usr/local/bin/kallisto
    done
    apt-get purge -y -qq --autoremove g++ >/dev/null
fi
apt-get clean
rm -rf /var/lib/apt/lists/*
