#!/bin/sh
# Usage: quantify.sh HOST:PORT PHOTO MARKER_MM
# The key and the authority come from WOUNDGAUGE_API_KEY and WOUNDGAUGE_CLIENT_CA.
set -eu
transport=-plaintext
case $1 in localhost:* | 127.0.0.1:*) ;; *) transport=-plaintext=false ;; esac
if [ -n "${WOUNDGAUGE_CLIENT_CA:-}" ]; then transport="-cacert=$WOUNDGAUGE_CLIENT_CA"; fi
export WOUNDGAUGE_API_KEY="${WOUNDGAUGE_API_KEY:-}"

# The photo goes through a pipe, being too long for an argument. grpcurl expands the key itself,
# which keeps it out of the list of processes.
{
  printf '{"scale": {"marker_side_mm": %s}, "photo": "' "$3"
  base64 <"$2" | tr -d '\n'
  printf '"}'
} | grpcurl "$transport" -max-time 30 -max-msg-sz 83886080 \
  -expand-headers -H 'authorization: Bearer ${WOUNDGAUGE_API_KEY}' \
  -d @ "$1" woundgauge.v1.QuantificationService/Quantify
