import re
from pathlib import Path

import pytest

import eigenfaces

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com:8391"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_site_can_neither_read_nor_change(client, team, headers):
    assert client.get("/api/people", headers=headers).status_code == 403
    assert client.delete("/api/people?name=ada", headers=headers).status_code == 403
    assert "ada" in eigenfaces.load(team).people


@pytest.mark.parametrize("authorization", [None, "Bearer", "Bearer wrong", "Bearer é", "Basic {}"])
def test_no_route_answers_without_the_token(client, team, authorization):
    from eigenfaces.web.app import ROUTES

    token = client.headers.pop("Authorization").split()[1]
    headers = {"Authorization": authorization.format(token).encode()} if authorization else {}
    headers["Cookie"] = f"token={token}"
    for route in ROUTES:
        for method in route.methods:
            response = client.request(method, route.path, params={"name": "ada"}, headers=headers)
            assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
    assert "ada" in eigenfaces.load(team).people


def test_a_token_in_the_address_only_reads_and_no_cookie_is_set(client):
    token = client.headers.pop("Authorization").split()[1]
    assert client.get("/api/people", params={"token": token}).is_success
    assert client.delete("/api/people", params={"name": "ada", "token": token}).status_code == 401
    page = client.get(client.address)
    assert page.is_success
    assert token not in page.text
    assert not client.cookies


def test_its_own_page_a_tunnel_and_a_link_are_let_in(client):
    own = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert client.get("/api/people", headers=own | {"Sec-Fetch-Site": "same-origin"}).is_success
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).is_success


def test_nothing_is_cached_framed_or_loaded_from_elsewhere(client):
    for path in "/", "/main.js", "/api/photo?name=ada&example=ada/image 1", "/missing":
        response = client.get(path)
        assert response.status_code == (404 if path == "/missing" else 200)
        assert response.headers["cache-control"] == "no-store"
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy


def test_an_upload_past_the_limit_is_refused_with_or_without_a_stated_length(serve, team):
    client = serve(team, max_upload_bytes=2**20)
    assert client.post("/api/identify", content=bytes(2**20)).is_success
    for response in (
        client.post("/api/identify", content=bytes(2**20 + 1)),
        client.post("/api/identify", content=iter([bytes(2**19)] * 3)),
        client.post("/api/people", data={"name": "dee"}, files={"photo": bytes(2**20)}),
    ):
        assert response.status_code == 413
        assert "limit of 1 MiB" in response.json()["error"]


def test_a_request_past_the_longest_queue_is_refused(client, monkeypatch):
    monkeypatch.setattr("eigenfaces.web.guard.MAX_REQUESTS", 0)
    assert client.get("/api/model").status_code == 503
    monkeypatch.setattr("eigenfaces.web.guard.MAX_REQUESTS", 2)
    assert all(client.get("/api/model").is_success for _ in range(4))


def test_the_docs_list_every_route_and_no_other(client):
    from eigenfaces.web.app import ROUTES

    routes = {(method, route.path) for route in ROUTES for method in route.methods - {"HEAD"}}
    text = (ROOT / "docs/web.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`(GET|POST|DELETE) (/api/\w+)", text)) == routes
