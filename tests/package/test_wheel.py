"""The Python package as pip builds it from a git URL and installs it, away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ON_EVERY_LINUX = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so|.*ld-linux")


def run(*command, cwd, status=0, **variables):
    env = {**os.environ, "POLYTRIG_PROGRAM": "absent", **variables}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def site(program_path, origin, reusing_launcher, tmp_path_factory):
    """The folder into which the wheel was installed. Its source is gone."""
    pytest.importorskip("scikit_build_core")
    folder, build = tmp_path_factory.mktemp("wheel"), program_path.parent
    (compiler,) = re.findall(
        r"\nCMAKE_CXX_COMPILER:\w+=(.*)", (build / "CMakeCache.txt").read_text()
    )
    pip, offline = [sys.executable, "-m", "pip"], ["--no-index", "--no-deps", "--no-cache-dir"]
    command = [*pip, "wheel", *offline, "--no-build-isolation", f"git+{origin.as_uri()}"]
    run(*command, cwd=folder, CXX=compiler, CMAKE_CXX_COMPILER_LAUNCHER=reusing_launcher)
    shutil.rmtree(origin)

    (wheel,) = folder.glob("polytrig-*-py3-none-linux_*.whl")
    run(*pip, "install", *offline, "--target", "site", wheel, cwd=folder)
    return folder / "site"


def run_python(site, folder, *arguments, **options):
    """-S keeps an editable install of the checkout out of the way. With no PATH, there is no
    compiler."""
    path = os.pathsep.join([str(site), sysconfig.get_path("platlib")])
    return run(sys.executable, "-S", *arguments, cwd=folder, PYTHONPATH=path, PATH="", **options)


def test_the_operator_needs_only_numpy(site, tmp_path):
    script = (
        "import sys, polytrig\n"
        "print(polytrig.__file__)\n"
        "assert abs(polytrig.FourierSum([[0.25]], [[1]])([2])[0] - 2j) < 1e-3\n"
        "assert not {'matplotlib', 'scipy', 'torch', 'cupy'} & set(sys.modules)\n"
        "assert polytrig.fit('x^2', (0, 1), degree=1).max_error == 1 / 8\n"
    )
    assert run_python(site, tmp_path, "-c", script).startswith(str(site))
    assert (site / "polytrig" / "py.typed").exists()


def test_the_commands_run(site, tmp_path):
    (metadata,) = site.glob("polytrig-*.dist-info")
    version = metadata.stem.removeprefix("polytrig-")
    assert version in run_python(site, tmp_path, site / "bin" / "polytrig", "--version")
    run_python(site, tmp_path, "-m", "polytrig", "fit", "1+", status=2)
    assert "polytrig-plot" in run_python(site, tmp_path, site / "bin" / "polytrig-plot", "--help")
    assert (site / "polytrig_plots" / "report.css").exists()


def test_it_brings_its_own_libraries(site, tmp_path):
    native = site / "polytrig" / "native"
    # Arb is loaded only for a proof, such as the bound on this function's error.
    request = ["generate", "exp(x)", "--type=f64", "--degree=3", "--range=0:1", "--device=cpu"]
    script = "import ctypes, sys; ctypes.CDLL(sys.argv[1])"
    for command, wanted in (
        ([native / "polytrig", *request, "-o", "f.h"], "libflint"),
        ([sys.executable, "-S", "-c", script, native / "libpolytrig.so.1"], "libfmt"),
    ):
        trace = tmp_path / wanted
        run(*command, cwd=tmp_path, LD_DEBUG="files", LD_DEBUG_OUTPUT=str(trace))
        logs = [file.read_text() for file in tmp_path.glob(f"{wanted}.*")]
        (log,) = (text for text in logs if str(native) in text)
        sonames = set(re.findall(rf"file=(lib\S+) .* by {re.escape(str(native))}", log))
        loaded = [Path(path) for path in re.findall("calling init: (.*)", log)]
        own = [p for p in loaded if p.name in sonames and not ON_EVERY_LINUX.match(p.name)]
        assert any(path.name.startswith(wanted) for path in own)
        assert {path.parent for path in own} == {native / "bundled"}, own


def test_pip_s_nvrtc_is_found_in_an_environment_that_is_not_active(site, stub_gpu, tmp_path):
    env = stub_gpu(nvrtc=12, cuda_version=12040)
    shutil.copytree(env["CUDA_HOME"], site / "nvidia" / "cuda_nvrtc")
    env |= {"CUDA_HOME": "", "VIRTUAL_ENV": "", "CONDA_PREFIX": ""}
    command = ["-m", "polytrig", "mriq", "-i", "radial,samples=32,voxels=64", "--method", "sinf"]
    assert "Stub sm_90" in run_python(site, tmp_path, *command, "--check", "none", **env)

    script = (
        "import ctypes, os, polytrig._installation as installation\n"
        "installation.load_nvrtc_from_pip()\n"
        "ctypes.CDLL('libnvrtc.so.12', os.RTLD_NOLOAD)\n"
    )
    run_python(site, tmp_path, "-c", script, **env)
