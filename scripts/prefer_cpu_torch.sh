#!/usr/bin/env bash
# Install PyTorch's CPU build into a virtual environment, on a machine that has no use for gigabytes of CUDA.
# Where that build cannot be had, this does nothing, and pip then installs the usual one.
#
# Only Linux has two builds. A cluster's login node keeps the usual one for its GPU nodes, and CUDA=1 asks for it.
set -euo pipefail

bin="$1/bin"
if [ "$(uname)" != Linux ] || [ "${CUDA:-}" = 1 ] || [ -e /dev/nvidiactl ]; then
    exit 0
fi
if command -v nvidia-smi >/dev/null || command -v sbatch >/dev/null; then
    exit 0
fi
torch="$(grep -o '^torch==[^ ]*' requirements.lock)"
if "$bin/python" -m pip install --quiet --dry-run --no-index --no-deps "$torch" >/dev/null 2>&1; then
    exit 0 # It is installed already, or pip has been given a folder with a build
fi

# uv knows where PyTorch publishes each build. pip installs everything else.
if ! { "$bin/python" -m pip install --quiet --constraint requirements-dev.lock uv &&
    UV_HTTP_RETRIES=0 "$bin/uv" pip install --python "$bin/python" --torch-backend cpu --no-deps "$torch"; }; then
    echo "PyTorch's CPU build cannot be had, so pip will install the usual one, which is several gigabytes larger." >&2
fi
