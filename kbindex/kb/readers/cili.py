"""The Collaborative Interlingual Index's maps from interlingual ids to one WordNet version's offsets."""

import re
from collections.abc import Iterator

from kbindex.errors import UserError
from kbindex.kb.readers.files import File
from kbindex.kb.readers.offsets import KEY, offset_ids
from kbindex.kb.readers.tabs import tab_rows
from kbindex.kb.records import Part, Source


def recognises(file: File) -> bool:
    return bool(re.match(rb"(#.*\s+)*i\d+\s+\d{8}-[nvars]\b", file.head))


def read(file: File) -> Iterator[Part]:
    stated = re.search(r"wn-?(\d)\.?(\d+)", file.name.lower())
    if not stated:
        raise UserError(
            f"{file.path}: only its name can say whose offsets these are; name it like ili-map-pwn31.tab"
        )
    version = ".".join(stated.groups())
    rows = tab_rows(
        file.path,
        file.text.read(),
        {"synset": r"^i\d+$", "key": KEY},
        "an id such as i1 and an offset such as 00001740-a",
    )
    source = Source(
        f"cili-wordnet-{version}",
        f"Interlingual ids of WordNet {version}",
        "CC BY 4.0",
        "https://github.com/globalwordnet/cili",
    )
    yield Part(source, {"synset": rows.select("synset", alias=offset_ids(rows["key"], version))})
