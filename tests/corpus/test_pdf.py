import pytest

from kbindex import UserError, read_documents


def pdf(*pages):
    """A PDF file with a page for each content stream."""
    font = "<</F1 <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for n, content in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Contents {4 + 2 * n} 0 R"
            f"/Resources<</Font {font}>>>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def test_pages_are_joined_and_broken_words_mended(write):
    first = "BT /F1 12 Tf 20 200 Td (Die Strom-) Tj 0 -14 Td (erzeugung wächst) Tj ET"
    (document,) = read_documents(write("a.pdf", pdf(first, "BT /F1 12 Tf 20 200 Td (Ende) Tj ET")))
    assert (document.text, document.problem) == ("Die Stromerzeugung wächst\n\nEnde", None)


def test_a_scan_has_a_reason(write):
    (document,) = read_documents(write("a.pdf", pdf("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI")))
    assert "OCR" in document.problem


def test_a_damaged_file(write):
    with pytest.raises(UserError, match=r"a\.pdf: is damaged"):
        list(read_documents(write("a.pdf", "<html>Not found</html>")))
