"""Videos going in as uploads, and files coming out by id."""

import asyncio
import hashlib
import socket
from pathlib import Path

import cv2
import httpx
import numpy as np
import pytest
from fastapi import HTTPException
from hypothesis import given
from hypothesis import strategies as st

from crawler import InvalidInputError
from crawler.web.api.files import byte_range
from crawler.web.api.multipart import FormFile
from tests.support.clips import shot, write_clip
from tests.support.stack import eventually

slow = pytest.mark.slow


@slow
def test_an_upload_is_extracted_and_its_files_are_served_by_id(server, stack, tmp_path):
    pictures = [cv2.resize(picture, (1280, 768)) for picture in shot(1)]
    video = write_clip(tmp_path / "large.mp4", pictures).read_bytes()
    http, digest = server.http, hashlib.sha256(video).hexdigest()
    stack.worker("extract")

    form = http.post("/api/uploads", data={"a": "b"}, files={"file": ("../é.mp4", video)})
    raw = http.post("/api/uploads", content=video)
    assert form.json() == raw.json() == {"upload_id": digest, "size_bytes": len(video)}
    assert len(list(stack.data_dir.glob("videos/local/*"))) == 1
    request = {"job_type": "extract", "source": {"upload_id": digest}}
    (still,) = stack.wait(http.post("/api/jobs", json=request).json()["job_id"]).keyframes
    assert http.post("/api/jobs", json=request | {"source": {"upload_id": "x"}}).status_code == 404

    path = f"/api/videos/local/{digest}"
    assert http.get(path).json()["title"] == "é.mp4"
    whole = http.get(f"{path}/file")
    assert (whole.content, whole.headers["content-type"]) == (video, "video/mp4")
    assert http.head(f"{path}/file").headers["content-length"] == str(len(video))
    part = http.get(f"{path}/file", headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.content) == (206, video[10:20])
    assert part.headers["content-range"] == f"bytes 10-19/{len(video)}"
    assert http.get(f"{path}/file", headers={"Range": f"bytes={len(video)}-"}).status_code == 416

    path = f"/api/frames/{still.frame_id}"
    assert http.get("/api/frames").json()["frames"] == [http.get(path).json()]
    assert http.get(f"{path}/file").content == Path(still.path).read_bytes()
    small = http.get(f"{path}/thumbnail")
    assert cv2.imdecode(np.frombuffer(small.content, np.uint8), 1).shape == (288, 480, 3)
    assert "max-age" in small.headers["cache-control"]
    Path(still.path).write_bytes(b"damaged")
    assert http.get(f"{path}/thumbnail").status_code == 404
    Path(still.path).unlink()
    assert http.get(f"{path}/file").status_code == 404


@slow
def test_no_file_is_served_as_a_page_and_a_users_own_only_while_it_is_the_same(server, stack):
    (own := stack.folder / "page.html").write_text("<script>alert(1)</script>")
    video = stack.client.job(stack.client.extract(own)[0].job_id).videos[0]
    upload = server.http.post("/api/uploads?name=a.svg", content="<svg/>").json()

    for video_id in (video.video_id, upload["upload_id"]):
        reply = server.http.get(f"/api/videos/local/{video_id}/file")
        assert (reply.status_code, reply.headers["content-type"]) == (
            200,
            "application/octet-stream",
        )
    own.write_text("something private instead")
    assert server.http.get(f"/api/videos/local/{video.video_id}/file").status_code == 404


@slow
def test_an_upload_that_is_too_large_empty_or_broken_off_leaves_nothing(start_server, stack):
    server = start_server(MAX_UPLOAD_MB=1)
    post = server.http.post

    assert post("/api/uploads", content=bytes(1_000_001)).status_code == 413
    assert post("/api/uploads", content=iter([bytes(600_000)] * 2)).status_code == 413
    assert post("/api/uploads", files={"file": bytes(1_000_001)}).status_code == 413
    assert post("/api/uploads").status_code == 422
    assert post("/api/uploads", files={"field": (None, "no file")}).status_code == 422
    with socket.create_connection(("127.0.0.1", server.http.base_url.port)) as sender:
        sender.sendall(
            b"POST /api/uploads HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n1"
        )
        eventually(stack.stray_files)
    eventually(lambda: not stack.stray_files())
    full = start_server(MIN_FREE_DISK_MB=10**11).http.post("/api/uploads", content=b"video")
    assert (full.status_code, full.json()["error_type"]) == (503, "disk_full")

    assert stack.client.videos().videos == []
    assert not any(path.is_file() for path in stack.data_dir.glob("videos/**/*"))
    assert post("/api/uploads", content=bytes(1_000_000)).status_code == 201


@slow
def test_a_paused_download_does_not_keep_the_server_from_stopping_quietly(server):
    upload_id = server.http.post("/api/uploads", content=bytes(50_000_000)).json()["upload_id"]

    with server.http.stream("GET", f"/api/videos/local/{upload_id}/file"):
        server.process.terminate()
        assert server.process.wait() == 0
    assert len(server.output.splitlines()) == 1


@given(st.integers(1, 30), st.none() | st.integers(0, 40), st.none() | st.integers(0, 40))
def test_a_range_is_the_slice_that_it_names(size, first, last):
    header, content = f"bytes={first}-{last}".replace("None", ""), list(range(size))
    if first is None:
        expected = None if last is None else content[::-1][:last][::-1]
    else:
        is_backwards = last is not None and last < first
        expected = None if is_backwards else content[first : None if last is None else last + 1]

    if expected == []:
        with pytest.raises(HTTPException, match="416"):
            byte_range(header, size)
    else:
        part = byte_range(header, size)
        assert (part and list(part)) == expected


@given(st.lists(st.sampled_from([b"\r\n", b"--", b"edg", b"\x00"])), st.integers(1, 300))
def test_a_forms_file_arrives_whole_or_not_at_all_however_it_is_cut_up(pieces, step):
    content, content_type = b"".join(pieces), "multipart/form-data; boundary=edge"
    body = httpx.Request(
        "POST",
        "/",
        headers={"Content-Type": content_type},
        data={"before": "filename=x"},
        files={"file": ("a; b.mp4", content), "after": ("c.mp4", b"other")},
    ).read()

    async def read(sent):
        async def arriving():
            for start in range(0, len(sent), step):
                yield sent[start : start + step]

        file = FormFile(content_type, arriving())
        return await file.name(), b"".join([chunk async for chunk in file.chunks()])

    assert asyncio.run(read(body)) == ("a; b.mp4", content)
    with pytest.raises(InvalidInputError):
        asyncio.run(read(body[: body.rindex(b"\r\n--edge\r\n")]))
