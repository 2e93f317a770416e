"""Runs every command and Python snippet of the manual. Its Rust snippets are doctests."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def shell(line):
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run(["bash", "-c", line], env={**os.environ, "PATH": path}, **streams)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_page_is_true(page, request, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {}
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.M | re.S):
        if language == "console":
            for line, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*?)(?=^\$|\Z)", block, re.M):
                # A line of `...` stands for any lines.
                pattern = "(?s:.*)".join(map(re.escape, re.split(r"(?m)^ *\.\.\.\n", shown)))
                output = shell(line).stdout
                assert re.fullmatch(pattern, output), f"$ {line}\n{output}"
        elif language == "yaml":
            for line in re.findall(r"run: (schemagen .*)", block):
                result = shell(line)
                assert result.returncode == 0, f"{line}\n{result.stdout}"
        elif language == "python":
            names["spark"] = request.getfixturevalue("spark")
            exec(block, names)
