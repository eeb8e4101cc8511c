"""Make the starter knowledge base from NLTK's zips, with the product's own commands.

python benchmarks/kb_starter.py FOLDER    where FOLDER holds wordnet.zip, omw-1.4.zip and extended_omw.zip
"""

import lzma
import os
import subprocess
import sys
import tempfile
import zipfile
from itertools import pairwise
from pathlib import Path

from kbindex.kb.importing import STARTER
from kbindex.kb.readers.offsets import OFFSETS_30
from kbindex.kb.readers.wndb import DATA


def write_offsets(wordnet: Path) -> None:
    with zipfile.ZipFile(wordnet) as archive:
        lines = [line for name in DATA for line in archive.read(f"wordnet/{name}").splitlines()]
    offsets = [int(line[:8]) for line in lines if not line.startswith(b" ")]
    steps = "\n".join(str(after - before) for before, after in pairwise([0, *offsets]))
    OFFSETS_30.write_bytes(lzma.compress(steps.encode()))


def main(folder: Path) -> None:
    zips = [folder / f"{name}.zip" for name in ("wordnet", "omw-1.4", "extended_omw")]
    write_offsets(zips[0])
    with tempfile.TemporaryDirectory() as home:
        for arguments in (
            ["import", *zips, "--language", "en,de,fr,it,es", "--no-starter"],
            ["export", STARTER, "--reduce-glosses"],
        ):
            command = [Path(sys.executable).with_name("kbclassify"), "kb", *arguments]
            subprocess.run(command, env=os.environ | {"KBCLASSIFY_HOME": home}, check=True)
    print(f"{STARTER.name}: {STARTER.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
