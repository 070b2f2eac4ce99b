"""Search by words or by a picture, and indexing what is held."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from crawler.catalog.search import pictures
from crawler.catalog.search.query import SearchQuery
from crawler.db.search import pictures as stored_pictures
from crawler.errors import InvalidInputError
from crawler.models.requests import PictureId
from crawler.models.results import Submission
from crawler.models.search import SearchResult, StoredPicture
from crawler.web.api.uploads import PICTURE_BODY, read_picture_body
from crawler.web.failures import documented
from crawler.web.routing import Client, Db

router = APIRouter(prefix="/api", tags=["search"], responses=documented(404, 422))

Asked = Annotated[SearchQuery, Query()]


@router.get("/search")
async def search(client: Client, query: Asked) -> SearchResult:
    """The stills that show the words `q`, or what a still or a stored picture does."""
    return await client.search(**dict(query))


@router.post("/search", responses=documented(413), openapi_extra=PICTURE_BODY)
async def search_by_picture(client: Client, request: Request, query: Asked) -> SearchResult:
    """The stills that show the object in the JPEG, PNG or WebP of the body."""
    return await client.search(image=await read_picture_body(request), **dict(query))


@router.post("/pictures", status_code=201, responses=documented(413), openapi_extra=PICTURE_BODY)
async def store_picture(db: Db, request: Request) -> StoredPicture:
    """Keep a picture for a day, to search or to match by its `picture_id`."""
    return StoredPicture(picture_id=await pictures.store(db, await read_picture_body(request)))


@router.get(
    "/pictures/{picture_id}",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
)
async def get_picture(db: Db, picture_id: PictureId) -> Response:
    return Response(await stored_pictures.get(db, picture_id), media_type="image/png")


@router.post("/index", status_code=202)
async def index(
    client: Client,
    job_id: str | None = None,
    collection: str | None = None,
    everything: Annotated[bool, Query(alias="all")] = False,
) -> list[Submission]:
    """Enqueue index jobs for the stills that lack vectors."""
    if (job_id is not None) + (collection is not None) + everything != 1:
        raise InvalidInputError("Say what to index: one of job_id, collection and all=true.")
    return await client.index(job_id=job_id, collection=collection)
