"""Everything that a library holds, in a form that two of them can be compared in."""

import hashlib
import io
import tarfile

import psycopg

from crawler.db.backup.schema import LEFT_BEHIND
from tests.release.data_folder import contents

_SCHEMA = """
    SELECT pg_get_indexdef(indexrelid) FROM pg_index JOIN pg_class c ON c.oid = indrelid
     WHERE relnamespace = 'public'::regnamespace
     UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint
     WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
     UNION ALL SELECT pg_get_triggerdef(oid) || tgenabled::text FROM pg_trigger
     WHERE NOT tgisinternal
     UNION ALL SELECT sequencename || coalesce(last_value, 0) FROM pg_sequences
"""


def database_of(url):
    """Every row, index, constraint, trigger and sequence. It shares no query with the backup."""
    with psycopg.connect(url) as db:
        db.execute("SET timezone = 'UTC'")
        names = db.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        rows = {
            name: sorted(db.execute(f"SELECT t::text FROM {name} t").fetchall())
            for (name,) in names
            if name not in LEFT_BEHIND
        }
        return rows | {"schema": sorted(db.execute(_SCHEMA).fetchall())}


def files_of(folder, names=("videos", "frames")):
    found = (file for name in names for file in (folder / name).rglob("*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in found}


def as_read(stack):
    """What the client says, with the paths of DATA_DIR made relative."""
    return repr(contents(stack.client)).replace(str(stack.data_dir), "")


def rewritten(archive, target, change):
    """A copy with a right checksum, made as docs/backups.md says. `change` edits the entries."""
    with tarfile.open(archive) as tar:
        entries = [(member, tar.extractfile(member).read()) for member in tar]
    (last, _), entries = entries[-1], change(entries[:-1])
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as tar:
        for member, content in entries:
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
        digest = hashlib.sha256(out.getvalue()).hexdigest()
        tar.addfile(last, io.BytesIO(f"{digest}\n".encode()))
        target.write_bytes(out.getvalue() + bytes(1024))
    return target
