import pytest

from classifier.web.guard import LARGEST_REQUEST
from tests.serving import serving

DECISION = {"decisions": [{"document": "d01", "verdict": "accept", "label": "sport"}]}
TOKEN = "a-token-for-this-test"


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example:8000"},
        {"host": "other.example", "origin": "http://other.example"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_change(site, headers):
    for answer in (
        site.get("/api/document?id=d01", headers=headers),
        site.post("/api/decisions", json=DECISION, headers=headers),
        site.post("/v1/projects/news/suggest", data={"text": "music"}, headers=headers),
    ):
        assert (answer.status_code, answer.headers["content-type"]) == (403, "application/problem+json")
    assert site.get("/api/progress").json()["reviewed"] == 0


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1", "[::1]:8000"])
def test_this_machines_own_names_pass(site, host):
    assert site.get("/v1/projects", headers={"host": host, "origin": f"http://{host}"}).status_code == 200


def test_a_link_opens_the_page_which_loads_nothing_from_elsewhere(site):
    answer = site.get("/", headers={"sec-fetch-site": "cross-site"})
    assert answer.status_code == 200
    assert answer.headers["content-security-policy"].startswith("default-src 'self';")


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_large_request_is_refused(site, is_chunked):
    parts = [b'{"documents": [{"text": "', b"a" * LARGEST_REQUEST, b'"}]}']
    content = iter(parts) if is_chunked else b"".join(parts)
    headers = {"content-type": "application/json"}
    answer = site.post("/v1/projects/news/suggest-batch", content=content, headers=headers)
    assert (answer.status_code, answer.headers["content-type"]) == (413, "application/problem+json")


def test_a_token_guards_everything_and_allows_other_names(shared_home, example, tmp_path):
    with serving(
        *example, "--method", "names", "--decisions", tmp_path / "d", KBCLASSIFY_TOKEN=TOKEN
    ) as site:
        bearer = {"authorization": f"Bearer {TOKEN}"}
        for path in ("/", "/static/app.js", "/api/labels.csv", "/v1/projects"):
            assert site.get(path).status_code == 401
            assert site.get(path, headers=bearer | {"host": "library.example"}).status_code == 200
        assert site.get("/", auth=("anyone", TOKEN)).status_code == 200
        for wrong in ("Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Basic é".encode(), TOKEN):
            assert site.get("/", headers={"authorization": wrong}).status_code == 401
        assert site.get("/", headers=bearer | {"origin": "https://other.example"}).status_code == 403
