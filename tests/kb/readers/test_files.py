import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from kbindex import UserError


def tar(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


PACKINGS = {
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "bzip2 --fast": lambda content: bz2.compress(content, 1),
    "zip": lambda data: zipped({"a/*pets.xml": data, "__MACOSX/a/._pets.xml": data[:200]}),
    "package": lambda data: lzma.compress(tar({"./pets/LICENSE": b"CC0", "./pets/pets.xml": data})),
    "collection": lambda data: gzip.compress(
        tar({"all/pets.tar.xz": lzma.compress(tar({"pets.xml": data}))})
    ),
}


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_packing_makes_no_difference(kb, pack):
    kb.add(kb.pets())
    [imported] = kb.add(kb.write("download", pack(kb.pets().read_bytes()))).sources
    assert imported.outcome == "unchanged"


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
@pytest.mark.parametrize("share", [0.5, 0.99])
def test_a_file_cut_short_is_refused(kb, pack, share):
    data = pack(kb.pets().read_bytes())
    with pytest.raises(UserError, match="cut short"):
        kb.add(kb.write("download", data[: int(len(data) * share)]))


def test_a_tar_cut_between_members_is_refused(kb):
    data = tar({"a.tab": kb.tab().read_bytes(), "b.xml": kb.pets().read_bytes()})
    with pytest.raises(UserError, match="cut short"):
        kb.add(kb.write("all.tar", data[:1024]))


@pytest.mark.parametrize("pack", [tar, zipped])
def test_no_member_is_written_anywhere(kb, pack):
    content = kb.tab().read_bytes()
    kb.add(kb.write("deep/archive", pack({"../escaped.tab": content, str(kb.root / "escaped.tab"): content})))
    assert kb.senses("Hund", "de")
    assert not list(kb.root.rglob("escaped*"))


def test_nesting_has_a_limit(kb):
    data = kb.pets().read_bytes()
    for _ in range(10):
        data = gzip.compress(data)
    with pytest.raises(UserError, match="nested too deeply"):
        kb.add(kb.write("deep.gz", data))
