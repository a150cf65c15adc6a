#!/bin/sh
# Makes the namespace TEMPORAL_NAMESPACE, with Remit's search attributes. It runs at every start.
set -eu

operator() { temporal operator "$@" --namespace "$TEMPORAL_NAMESPACE"; }

prepare() {
  { operator namespace describe >/dev/null 2>&1 || operator namespace create --retention 30d; } &&
    operator search-attribute create \
      --name RemitState --type Keyword --name RemitVerification --type Keyword --name RemitExit --type Keyword
}

# The server listens before it is ready, and takes some seconds to learn of a new namespace.
for _ in $(seq 90); do
  prepare && exit 0
  sleep 1
done
exit 1
