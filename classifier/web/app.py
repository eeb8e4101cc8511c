"""The server."""

import socket
import sys
from importlib.metadata import version
from pathlib import Path

from classifier.classification import suggest
from kbindex.corpus.document import Document
from kbindex.errors import UserError
from kbindex.vocabulary import Vocabulary

try:
    import uvicorn
    from fastapi import FastAPI
    from fastapi.responses import FileResponse
    from fastapi.staticfiles import StaticFiles
    from starlette.middleware.body_limit import RequestBodyLimitMiddleware
except ImportError:
    raise UserError("serve needs the 'serve' extra; install it with pip install '.[serve]'") from None

from classifier.web.annif import annif_routes
from classifier.web.guard import LARGEST_REQUEST, Guard, is_loopback
from classifier.web.page import Json, page_routes
from classifier.web.problems import answer_with_problems
from classifier.web.project import Project
from classifier.web.reviewing import review_routes

PORT = 8000
SHORTEST_TOKEN = 16


def create_app(project: Project, token: str | None = None) -> FastAPI:
    """The page and the API as an ASGI application. Without a `token`, it answers to localhost only."""
    app = FastAPI(
        title="kbclassify",
        version=version("kbclassify"),
        openapi_url="/v1/openapi.json",
        docs_url=None,  # these pages load scripts from elsewhere
        redoc_url=None,
        form_limits={"max_part_size": LARGEST_REQUEST},
    )
    answer_with_problems(app)
    app.add_middleware(RequestBodyLimitMiddleware, LARGEST_REQUEST)  # for those that state no length
    app.add_middleware(Guard, token=token)
    app.include_router(annif_routes(project))
    app.include_router(page_routes(project))
    if project.review:
        app.include_router(review_routes(project, project.review))

    @app.get("/api/project", include_in_schema=False)
    def about() -> Json:
        return {"name": project.name, "classes": len(project.model.taxonomy), "review": bool(project.review)}

    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(Path(__file__).with_name("static") / "index.html")

    return app


def listen(host: str = "127.0.0.1", port: int = PORT, token: str | None = None) -> socket.socket:
    """A socket for `serve`. Take it before the slow work, so that a wrong address fails at once."""
    if not token and not is_loopback(host):
        raise UserError(f"{host}: other machines could reach this; set KBCLASSIFY_TOKEN, or leave out --host")
    if token and len(token) < SHORTEST_TOKEN:
        raise UserError(f"KBCLASSIFY_TOKEN is too easy to guess; give it {SHORTEST_TOKEN} characters or more")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UserError(
            f"cannot listen on {host}:{port}: {error.strerror}; try another --port or --host"
        ) from None
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(project: Project, listener: socket.socket, token: str | None = None) -> None:
    """Answer on a socket from `listen` until interrupted."""
    host, port = listener.getsockname()[:2]
    if not token and not is_loopback(host):
        raise UserError(f"{host}: other machines could reach this; give a token")
    model, Vocabulary.serving = project.model, True
    text = "These words load what the first requests would wait for."
    languages = None, *(project.review.index.status() if project.review else ())
    suggest(model, [Document("", text, language=language) for language in languages], model.cutoff)
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    print(f"Serving on http://{shown}:{port}/ (Ctrl+C stops)", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(create_app(project, token), log_level="warning", ws="none")).run([listener])
