"""Puts videos with real stills straight into a stack's library, to set exact scores and copies."""

import cv2

from tests.support.clips import scene

SIDE = 32


class Stock:
    def __init__(self, stack):
        self._stack = stack

    def video(self, name, *frames, collection="c", draw=None, **facts):
        """Each frame is a dict of columns. It may name its `group`, and give its RGB `picture`.

        Without one, the frames of a group show the same. Returns the stills' files.
        """
        sql = self._stack.sql
        ref = self._insert("videos", {"platform": "web", "video_id": name} | facts)["id"]
        sql("INSERT INTO collection_videos VALUES (%s, %s)", collection, ref)
        if draw is not None:
            sql("INSERT INTO split_draws VALUES (%s, %s)", ref, draw)
        return self.extraction(name, *frames or [{}])

    def extraction(self, name, *frames, recipe="recipe"):
        (video,) = self._stack.sql("SELECT id FROM videos WHERE video_id = %s", name)
        extraction = {"video_ref": video["id"], "recipe": recipe, "options": "{}"}
        extraction |= {"extractor_version": "1", "folder": f"web/{name}/{recipe}"}
        extraction |= {"duration_s": 9, "partial": False, "keyframe_count": len(frames)}
        row = self._insert("extractions", extraction)
        return [self._frame(row, n, dict(frame)) for n, frame in enumerate(frames)]

    def mark_as_copies(self, *names):
        statement = """
            INSERT INTO video_copies
            SELECT id, min(id) OVER () FROM videos WHERE video_id = ANY(%s)
            ON CONFLICT (video_ref) DO UPDATE SET copy_group = excluded.copy_group
        """
        self._stack.sql(statement, list(names))

    def _frame(self, extraction, n, given):
        place = {"extraction_id": extraction["id"], "position": n}
        group, path = given.pop("group", None), f"{extraction['folder']}/{n}.jpg"
        self._stack.sql("INSERT INTO shots VALUES (%s, %s, %s, %s)", extraction["id"], n, n, n + 1)
        seed = group or 1000 * extraction["id"] + n
        picture = given.pop("picture") if "picture" in given else scene(seed, (SIDE, SIDE))
        height, width = picture.shape[:2]
        frame = {"shot": n, "path": path, "time_s": n + 0.5, "width": width, "height": height}
        frame |= {"sharpness": 10, "brightness": 0.5, "text_card": 0, "phash": "0" * 16}
        self._insert("frames", place | frame | {"content_box": [0, 0, width, height]} | given)
        if group:
            self._insert("frame_copies", place | {"copy_group": group})
        file = self._stack.data_dir / "frames" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(file), picture[..., ::-1])
        return file

    def _insert(self, table, row):
        marks = ", ".join(["%s"] * len(row))
        statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks}) RETURNING *"
        return self._stack.sql(statement, *row.values())[0]
