"""Usage: python quantify.py HOST:PORT PHOTO MARKER_MM

The key and the authority come from WOUNDGAUGE_API_KEY and WOUNDGAUGE_CLIENT_CA.
"""

import sys
from pathlib import Path

from woundgauge import Client, WoundgaugeError

address, photo, marker_mm = sys.argv[1:]
with Client(address, timeout=30) as client:
    try:
        reply = client.quantify(
            Path(photo).read_bytes(), scale={"marker_side_mm": float(marker_mm)}
        )
    except WoundgaugeError as refusal:
        sys.exit(f"{refusal.code} {refusal.reason}: {refusal.message}")

print(reply.summary)
if reply.wound.HasField("area_cm2"):  # an absent field was not measured, and is not 0
    print(f"area_cm2 {reply.wound.area_cm2:.2f}")
