import re
import shlex
import subprocess

import pytest
from typer.testing import CliRunner

from crawler.cli.app import app
from tests.release.commands import COMMANDS, parse
from tests.support.stack import BIN, clean_environment

# Does what bash does at a Tab: finds the function registered for the command, and calls it.
PRESS_TAB = """
source ~/.bashrc
read -r -a registered <<< "$(complete -p framecrawl)"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
"${registered[-2]}" framecrawl
echo "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_help_shows_an_example_that_parses(path):
    shown = CliRunner().invoke(app, [*path[1:], "--help"], env={"COLUMNS": "200"})
    examples = re.findall(r"Example: (.*)", COMMANDS[path].help)
    assert examples
    for example in examples:
        assert example in " ".join(re.sub(r"\x1b\[[\d;]*m", "", shown.output).split())
        words = tuple(shlex.split(example))
        assert words[: len(path)] == path
        parse(words)


@pytest.mark.slow
def test_bash_completes_commands_flags_and_choices(tmp_path):
    env = clean_environment() | {"HOME": str(tmp_path)}
    env["PATH"] = f"{BIN}:{env['PATH']}"

    def bash(script, *words):
        command = ["bash", "-c", script, "bash", *words]
        return subprocess.check_output(command, env=env, cwd=tmp_path, text=True).split()

    bash("framecrawl --install-completion; exit $?")  # it looks for a shell among its parents
    assert bash(PRESS_TAB, "framecrawl", "lin") == ["lineage"]
    assert bash(PRESS_TAB, "framecrawl", "watch", "pa") == ["pause"]
    assert bash(PRESS_TAB, "framecrawl", "crawl", "--no-sp") == ["--no-split"]
    assert bash(PRESS_TAB, "framecrawl", "export", "--format", "web") == ["webdataset"]
