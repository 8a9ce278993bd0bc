"""Writes the list of subdivision codes that a flag's tags may spell, from the iso-codes project's data.

python -m tests.subdivisions /usr/share/iso-codes/json/iso_3166-2.json
"""

import json
import lzma
import sys
from pathlib import Path

if __name__ == "__main__":
    entries = json.loads(Path(sys.argv[1]).read_bytes())["3166-2"]
    codes = sorted(entry["code"].replace("-", "").lower() for entry in entries)
    table = Path(__file__).parent.parent / "core" / "rules" / "subdivisions.xz"
    table.write_bytes(lzma.compress("\n".join(codes).encode(), preset=1))
