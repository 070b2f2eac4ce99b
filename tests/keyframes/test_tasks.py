import subprocess
import sys

LATE_IMPORTS = """
import sys
from crawler.media import tasks
tasks.warm_up()
loaded = set(sys.modules)
tasks.extract({"file": sys.argv[1], "out_dir": sys.argv[2], "options": {}, "validate": True}, None)
print(sorted(set(sys.modules) - loaded))
"""


def test_a_forked_child_has_nothing_left_to_import(clip_file, tmp_path):
    command = [sys.executable, "-c", LATE_IMPORTS, clip_file, tmp_path / "stills"]
    assert subprocess.check_output(command, text=True).strip() == "[]"
