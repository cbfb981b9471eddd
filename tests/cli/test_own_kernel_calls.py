"""Advice on a user's kernel, call by call, and `polytrig init`."""

import json
import math
import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")

NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1"}
THREADS = 1024 * 256

SUM = """\
{includes}
__global__ void measured(const float* x, float* y) {{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float a = x[i], sum = 0;
  for (int k = 1; k <= 256; ++k) {{
    const float t = a * k;
    sum += {term};
  }}
  y[i] = sum;
}}
"""
CONFIG = """\
workload = "kernel"
rounds = 7
{top}
[kernel]
file = "k.cu"
name = "measured"
grid = 1024
block = 256
{table}
[kernel.arguments]
{arguments}
"""
ARRAYS = f"y = {{ size = {THREADS} }}\nx = {{ size = {THREADS}, uniform = [0.01, 1] }}"
COMPLEX_HEADERS = "#include <cuda/std/complex>\n#include <thrust/complex.h>"
COMPLEX_TERMS = (
    "thrust::polar(1.f, t).imag() + cuda::std::exp(cuda::std::complex<float>(0, t)).real()"
)
BYSTANDER = "__global__ void bystander(float* x) { x[0] = sinf(1e6f * x[0]); }\n"
WITH_STRUCT = """\
struct Arguments { char tag; const float* x; struct Out { float2* y; double gain; } out; int n; };
__constant__ float shift;
__global__ void measured(Arguments a, float scale) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < a.n) a.out.y[i].x = a.out.gain * sinf(scale * a.x[i] + shift);
}
"""
WITH_LOOKALIKES = """\
#define F sinf
__device__ float first(float x) { return F(x); }
#undef F
#define F expf
#define cos(degrees) cosf((degrees) * 0.01745f)
#define ARC atanf
struct Turn { float sin, y0, z; __device__ Turn(float t) : sin(sinf(t)), y0(t), z(t) {} };
struct View { const float* x; int n; };
__global__ void measured(View in, float (*rows)[4], int /*unused*/) {
  auto log = [](float v) { return v + 1; };
  const float t = in.x[0];
  rows[0][0] = first(t) + F(t) + cos(t) + log(t) + ARC(t) + Turn(t).sin;
  sincos(2.0 * t, &rows[1][0], &rows[1][1]);
}
#undef ARC
"""


def summing(term, includes=""):
    return SUM.format(term=term, includes=includes)


@pytest.fixture
def kernel(tmp_path):
    """Writes k.cu and its config, and returns the config's name."""

    def write(source, top="", table="", arguments=ARRAYS):
        (tmp_path / "k.cu").write_text(source)
        (tmp_path / "k.toml").write_text(CONFIG.format(top=top, table=table, arguments=arguments))
        return "k.toml"

    return write


def call_rows(text):
    return [re.split(r"  +", line) for line in text.splitlines() if re.match(r"k\.cu:\d", line)]


def test_every_call_is_listed_without_a_gpu(polytrig, kernel):
    terms = [
        "sin(t) + std::atan2(t, a) + cuda::std::sinf(t) + sinpif(t) + sin(1e4 * t) + SIN(t)",
        COMPLEX_TERMS,
        "__cosf(t) + cos(k) + std :: log(t) + (sinf)(t) + thrust::arg(thrust::complex<float>(t))",
        "powf(t, a) + thrust::sin(thrust::complex<float>(t, a)).real()",
        "thrust::polar(1.0, t).real() + cuda::std::polar<double>(a, t).real()",
    ]
    source = summing(" +\n".join(terms), COMPLEX_HEADERS + "\n#define SIN sinf") + BYSTANDER
    rows = call_rows(polytrig.refusal("run", kernel(source), env=NO_GPU))
    assert [row[:3] for row in rows if row[3] == "can be replaced"] == [
        ["k.cu:9", "sin", "f32"],
        ["k.cu:9", "std::atan2", "f32"],
        ["k.cu:9", "cuda::std::sinf", "f32"],
        ["k.cu:9", "sinpif", "f32"],
        ["k.cu:9", "sin", "f64"],
        ["k.cu:9", "SIN", "f32"],
        ["k.cu:10", "thrust::polar", "f32"],
        ["k.cu:10", "cuda::std::exp", "complex f32"],
        ["k.cu:11", "__cosf", "f32"],
        ["k.cu:11", "cos", "f64"],
        ["k.cu:11", "std::log", "f32"],
        ["k.cu:11", "sinf", "f32"],
        ["k.cu:11", "thrust::arg", "complex f32"],
    ]
    assert {row[1]: row[3].removeprefix("left alone: ") for row in rows[13:]} == {
        "powf": "generate does not know pow",
        "thrust::polar": "its types are not all float or all double",
        "cuda::std::polar": "its types are not all float or all double",
        "thrust::sin": "of complex functions, only exp, polar and arg are replaced",
    }


def test_init_writes_a_config_that_matches_the_kernel(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text(WITH_STRUCT)
    listing = polytrig("init", "k.cu", "measured", "--flags=-O3 -use_fast_math", env=NO_GPU).stdout
    assert call_rows(listing) == [["k.cu:5", "sinf", "f32", "can be replaced"]]
    config = (tmp_path / "measured.toml").read_text()
    assert re.findall(r'^(\S+) = { type = "(\w+)"', config, re.MULTILINE) == [
        ("a.tag", "i8"),
        ("a.x", "f32"),
        ("a.out.y", "f32"),
        ("a.out.gain", "f64"),
        ("a.n", "i32"),
        ("scale", "f32"),
    ]
    assert 'flags = "-O3 -use_fast_math"' in config
    assert '# shift = { type = "f32"' in config
    assert "its arguments match" in polytrig.refusal("run", "measured.toml", env=NO_GPU)
    assert "exists already" in polytrig.refusal("init", "k.cu", "measured")


def test_what_only_looks_like_a_library_call_is_left_alone(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text(WITH_LOOKALIKES)
    rows = call_rows(polytrig("init", "k.cu", "measured", env=NO_GPU).stdout)
    macro = "left alone: it is a macro that does not always name one function"
    assert [(row[1], row[3]) for row in rows] == [
        ("F", macro),
        ("cosf", "can be replaced"),
        ("sinf", "can be replaced"),
        ("F", macro),
        ("cos", macro),
        ("log", "left alone: it may be the project's own function"),
        ("ARC", "can be replaced"),
        ("sincos", "can be replaced"),
    ]
    assert {row[2] for row in rows} == {"f32"}
    # With a nameless parameter the arguments are a list, but each pointer still gets an array.
    config = (tmp_path / "measured.toml").read_text()
    assert '{ x = { type = "f32", size = 1048576, uniform = [0, 1] }, n = {' in config
    assert '{ type = "f32", size = 1048576 },  # float*' in config
    assert "its arguments match" in polytrig.refusal("run", "measured.toml", env=NO_GPU)


def test_init_says_how_to_name_a_template_and_names_a_pointer_to_rows(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text("template <class T> __global__ void k(T (*rows)[2][3]) {}")
    assert "its template arguments" in polytrig.refusal("init", "k.cu", "k", env=NO_GPU)
    polytrig("init", "k.cu", "k<double>", env=NO_GPU)
    assert 'rows = { type = "f64", size = 1048576' in (tmp_path / "k.toml").read_text()


def test_flags_come_from_compile_commands_and_a_wrong_name_is_named(polytrig, kernel, tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "terms.h").write_text("#define TERM (GAIN * t)")
    command = {"directory": ".", "file": "../k.cu", "command": "nvcc -DGAIN=2 -I. -c ../k.cu"}
    (tmp_path / "build" / "compile_commands.json").write_text("\ufeff" + json.dumps([command]))
    source = summing("TERM", '#include "terms.h"')
    config = kernel(source, table='compile_commands = "build"', arguments=ARRAYS + "\nz = 1")
    assert "z: measured has no such name; it has x, y" in polytrig.refusal("run", config)


def test_a_kernel_that_does_not_end_is_given_up(polytrig, kernel, stub_gpu):
    config = kernel(summing("t"), table="time_limit = 0.05")
    message = polytrig.refusal("run", config, env=stub_gpu(nvrtc=None, endless=1))
    assert "measured did not end within 0.05 s" in message


@pytest.mark.usefixtures("gpu")
class TestOnGpu:
    @pytest.mark.parametrize(
        ("term", "includes"),
        [
            ("sin(t) + std::sin(t) + cuda::std::sinf(t)", "#include <cuda/std/cmath>"),
            (COMPLEX_TERMS, COMPLEX_HEADERS),
            ("sinpif(t)", ""),
            (
                "arg(polar(a, t)) + atan2(t, 2)",
                "#include <thrust/complex.h>\nusing namespace thrust;",
            ),
            ("sin(1e4 * t)", ""),
        ],
        ids=["overloads", "complex", "half_turns", "arg_and_promoted", "double"],
    )
    def test_each_spelling_is_replaced(self, polytrig, kernel, term, includes):
        config = kernel(summing(term, includes), 'method = "per_call"\nmax_rel_l2 = 1e-3')
        (record,) = polytrig.json("run", config)["records"]
        calls = record["details"]["calls"]
        assert len(calls) == len(re.findall(r"(?:sin\w*|polar|exp|arg|atan2)\(", term))
        assert all("substitute" in call and call["runs"] == 256 * THREADS for call in calls)
        assert 0 < record["errors"]["rel_l2"] <= 1e-3

    def test_each_call_has_its_own_range(self, polytrig, kernel):
        config = kernel(summing("sinf(a) + sin(t)"), 'method = "original"')
        (record,) = polytrig.json("run", config)["records"]
        assert [call["arguments"] for call in record["details"]["calls"]] == [
            pytest.approx([0.01, 1], rel=1e-2),
            pytest.approx([0.01, 256], rel=1e-2),
        ]

    @pytest.mark.parametrize(
        "top", ['method = "poly:7"', 'method = "original"\nuse_fast_math = [false, true]']
    )
    def test_the_flag_is_advised_where_divisions_cost_most(self, polytrig, kernel, top):
        config = kernel(summing("sinf(t) / sqrtf(t) + expf(-t) / t"), top)
        assert ": use --use_fast_math.\nThat is" in polytrig.json("run", config)["conclusion"]

    def test_sines_alone_need_no_range_limit(self, polytrig, kernel, tmp_path):
        top = 'method = ["mix:5", "__sinf"]\nmax_rel_l2 = 1e-3'
        polytrig("run", kernel(summing("sinf(t)"), top), "-o", "out")
        assert "format 1: __sinf\n" in (tmp_path / "out" / "recommended.cuh").read_text()

    @pytest.mark.parametrize(("function", "call"), [("sin", "sin(1e-3"), ("atan", "atanf(1e-3f")])
    def test_the_patch_spares_a_bystander_and_has_its_switches(
        self, polytrig, kernel, tmp_path, function, call
    ):
        main = """#include <cstdio>
        int main() {
          float *x, y = 1e15f;
          cudaMalloc(&x, 4);
          cudaMemcpy(x, &y, 4, cudaMemcpyHostToDevice);
          measured<<<1, 1>>>(x, x);
          return cudaMemcpy(&y, x, 4, cudaMemcpyDeviceToHost) ? 1 : !printf("%g", y);
        }"""
        top = 'method = "per_call"'
        config = kernel(summing(f"{call} * a * k)") + BYSTANDER + main, top)
        (record,) = polytrig.json("run", config, "-o", "out")["records"]
        subprocess.run(["patch", "-p1", "-i", "out/advice.patch"], cwd=tmp_path, check=True)
        assert f"sum += measured_{function}_7(1e-3" in (tmp_path / "k.cu").read_text()
        assert BYSTANDER in (tmp_path / "k.cu").read_text()

        def run_with(switch):
            subprocess.run(["nvcc", "-arch=native", switch, "k.cu"], cwd=tmp_path, check=True)
            return subprocess.run([tmp_path / "a.out"], capture_output=True, text=True)

        exact = sum(getattr(math, function)(1e-3 * 999999986991104 * k) for k in range(1, 257))
        assert float(run_with("-DPOLYTRIG_ANY_RANGE").stdout) == pytest.approx(exact, rel=1e-3)
        has_short_range = "any_range_cost" in record["details"]
        assert run_with("-DPOLYTRIG_TRAP_OUT_OF_RANGE").returncode == int(has_short_range)

    def test_a_struct_gets_its_members(self, polytrig, kernel):
        arguments = """scale = 2
        a.n = 1000
        a.tag = 1
        a.x = { size = 1000, value = [1, 1.5] }
        a.out = { gain = 100, y = { size = 2000 } }"""
        config = kernel(WITH_STRUCT, 'method = "poly:3"', arguments=arguments)
        (record,) = polytrig.json("run", config)["records"]
        (call,) = record["details"]["calls"]
        assert (call["runs"], call["arguments"]) == (1000, [2, 3])
        assert 0.01 < record["errors"]["max_abs"] < 50

    def test_a_device_array_is_restored_and_compared(self, polytrig, kernel):
        source = f"""__device__ float result[{THREADS}];
        __global__ void measured(const float* x, float* y) {{
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          result[i] += sinf(3 * x[i]);
          y[i] = 1;
        }}"""
        config = kernel(source, 'method = ["original", "poly:3"]')
        report = polytrig.json("run", config)
        original, coarse = (record["errors"]["rel_l2"] for record in report["records"])
        assert original < 1e-6 and coarse > 1e-3
        assert "recommended.cuh" not in report["conclusion"]

    def test_a_long_kernel_is_stopped(self, polytrig, kernel):
        source = """__global__ void measured(const float* x, float* y) {
          if (blockIdx.x > 0) return;
          for (const long long start = clock64(); clock64() - start < 40000000000;) {}
          y[0] = x[0];
        }"""
        config = kernel(source, table="time_limit = 1")
        assert "did not end within 1 s" in polytrig.refusal("run", config)
