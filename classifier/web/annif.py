"""The HTTP API, in the shape of Annif's so that its clients can call it."""

from datetime import datetime
from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from classifier.classification import suggest
from classifier.web.guard import LARGEST_REQUEST
from classifier.web.problems import RESPONSES
from classifier.web.project import Project
from kbindex.corpus.document import Document
from kbindex.index.cutoff import Cutoff

LARGEST_BATCH = 256

Text = Annotated[str, Field(max_length=LARGEST_REQUEST)]


class Options(BaseModel):
    limit: int = Field(10, ge=1, le=100_000, description="At most this many results.")
    threshold: float = Field(0, ge=0, le=1, description="The lowest score to give.")
    language: str | None = Field(None, max_length=35, description="The language of the labels.")


class Single(Options):
    # FastAPI takes an empty field for a missing one, so `_has_text` tells them apart.
    model_config = ConfigDict(json_schema_extra={"required": ["text"]})
    text: Text = Field("", description="The document, in any language.")


class Item(BaseModel):
    text: Text
    document_id: Text | None = None


class Batch(BaseModel):
    documents: list[Item] = Field(max_length=LARGEST_BATCH)


class Suggestion(BaseModel):
    uri: str = Field(description="The class's id.")
    label: str
    notation: str | None
    score: float


class Suggestions(BaseModel):
    results: list[Suggestion]


class ItemSuggestions(Suggestions):
    document_id: str | None


class Backend(BaseModel):
    backend_id: str = "kbclassify"


class Vocab(BaseModel):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool = True


class Description(BaseModel):
    project_id: str
    name: str
    language: str = Field(description="The language of the labels. Documents may be in any.")
    backend: Backend = Backend()
    vocab: Vocab
    vocab_language: str
    is_trained: bool = True
    modification_time: datetime


class Descriptions(BaseModel):
    projects: list[Description]


class About(BaseModel):
    title: str = "kbclassify"
    version: str = version("kbclassify")


async def _has_text(request: Request) -> None:
    if "text" not in await request.form():
        raise HTTPException(400, "the form field 'text' is missing; send a form, not JSON")


def annif_routes(project: Project) -> APIRouter:
    async def check(project_id: str) -> None:
        if project_id != project.id:
            raise HTTPException(404, f"there is no project {project_id!r}; this server has {project.id!r}")

    routes = APIRouter(prefix="/v1", responses=RESPONSES)
    known = [Depends(check)]

    def results(texts: list[str], options: Options) -> list[list[Suggestion]]:
        language = project.language(options.language)
        documents = [Document(str(number), text) for number, text in enumerate(texts)]
        return [
            [
                Suggestion(uri=class_.id, label=class_.name(language), notation=class_.notation, score=score)
                for class_, score in found
            ]
            for found in suggest(project.model, documents, Cutoff(options.limit, options.threshold))
        ]

    @routes.get("/")
    def show_info() -> About:
        return About()

    @routes.get("/projects")
    def list_projects() -> Descriptions:
        return Descriptions(projects=[show_project()])

    @routes.get("/projects/{project_id}", dependencies=known)
    def show_project() -> Description:
        language = project.language(None)
        return Description(
            project_id=project.id,
            name=project.name,
            language=language,
            vocab=Vocab(vocab_id=project.id, languages=project.languages, size=len(project.model.taxonomy)),
            vocab_language=language,
            modification_time=project.modified,
        )

    @routes.post("/projects/{project_id}/suggest", dependencies=[*known, Depends(_has_text)])
    async def suggest_for_one(form: Annotated[Single, Form()]) -> Suggestions:
        """The best classes for a text."""
        # A plain function would cost a second change of thread, to check its answer.
        return Suggestions(results=(await run_in_threadpool(results, [form.text], form))[0])

    @routes.post("/projects/{project_id}/suggest-batch", dependencies=known)
    def suggest_for_several(batch: Batch, options: Annotated[Options, Query()]) -> list[ItemSuggestions]:
        """The best classes for each text, in order."""
        found = results([item.text for item in batch.documents], options)
        return [
            ItemSuggestions(document_id=item.document_id, results=own)
            for item, own in zip(batch.documents, found, strict=True)
        ]

    return routes
