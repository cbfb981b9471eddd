"""What the tests that build polytrig from a git URL share."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
NOT_SOURCE = shutil.ignore_patterns(".*", "build", "build-*", "results", "__pycache__")


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A repository with one commit, which holds the working tree."""
    folder = shutil.copytree(ROOT, tmp_path_factory.mktemp("git") / "origin", ignore=NOT_SOURCE)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgsign=false"]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "The working tree"]):
        subprocess.run([*git, *step], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def reusing_launcher(program_path):
    """A CMAKE_CXX_COMPILER_LAUNCHER that takes objects from the existing build."""
    return f"{Path(__file__).with_name('reuse_object.sh')};{program_path.parent}"
