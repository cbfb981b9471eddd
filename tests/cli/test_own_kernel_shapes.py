"""Kernels as projects really have them: overloaded, with structs, in several files, fragile."""

import re
import shutil

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")

NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1"}

OVERLOADED = """\
__global__ void k(float* single, int n) { single[n] = sinf(single[0]); }
__global__ void __launch_bounds__(64) k(double* wide, int m) {
  extern __shared__ double tile[];
  tile[m] = wide[blockIdx.y];
  wide[m] = cos(tile[0]);
}
__global__ void other() {}
"""
WITH_STRUCTS = """\
struct Point { float x; };
struct Atom : Point { enum Kind { kLight, kHeavy }; Kind kind; double phase; char tail[0]; };
struct Job { const float* gains; int count; };
struct Settings { int shift; float scale; };
__constant__ Settings settings;
__device__ float* totals;
__global__ void k(Atom* atoms, const Job* job) {
  if (threadIdx.x >= job->count) return;
  Atom& atom = atoms[threadIdx.x];
  atom.phase = 1e9;
  atom.x = sinf(atom.x * settings.scale + settings.shift + atom.kind);
  totals[threadIdx.x] = cosf(job->gains[threadIdx.x]);
}
"""
STRUCTS_CONFIG = """\
workload = "kernel"
method = ["original", "poly:3"]
rounds = 3
[kernel]
file = "k.cu"
name = "k"
grid = 1
block = 32
[kernel.arguments]
atoms = { x = [1, 2, 3], kind = [0, 0, 1], phase = 0 }
job = { gains = [0, 0.001, 0.002, 9], count = 3 }
[kernel.globals]
settings = { shift = 10, scale = 2 }
totals = { size = 3 }
"""
# The first thread checks its arctangents against the library's, under a name that is not replaced.
FRAGILE = """\
#define PASTE(a, b) a##b
__global__ void k(float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 1; k <= 256; ++k) {
    const float x = 0.01f * k + 1e-9f * i, angle = atanf(x);
    if (i == 0 && fabsf(angle - PASTE(at, anf)(x)) > 1.2e-5f) { FAIL break; }
    sum += angle;
  }
  y[i] = sum;
}
"""
FRAGILE_CONFIG = """\
workload = "kernel"
method = "per_call"
rounds = 3
[kernel]
file = "k.cu"
name = "k"
grid = 1024
block = 256
time_limit = 2
arguments = [{ size = 262144 }]
"""


def test_an_overload_is_picked_by_its_types_and_gets_its_launch(polytrig, tmp_path):
    (tmp_path / "k.cu").write_bytes(OVERLOADED.replace("\n", "\r").encode())
    message = polytrig.refusal("init", "k.cu", "k", env=NO_GPU)
    assert message.rstrip().endswith("The file has:\n  k(float*, int)\n  k(double*, int)")
    listing = polytrig("init", "k.cu", "k(double*, int)", env=NO_GPU).stdout
    assert "k.cu:5  cos" in listing and "sinf" not in listing
    config = (tmp_path / "k.toml").read_text()
    assert "grid = [64, 256]\nblock = [16, 4]\nshared_bytes = " in config
    assert 'wide = { type = "f64"' in config


def test_a_function_from_another_file_is_asked_for(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text(
        '__device__ float f(float);\n__global__ void k(float* x) { *x = f(*x); printf("!"); }'
    )
    (tmp_path / "f.cu").write_text("__device__ float f(float x) { return tanf(x); }")
    init = ("init", "k.cu", "k")
    message = polytrig.refusal(*init, "--flags=-include stdio.h", env=NO_GPU)
    assert "k calls f(float), which k.cu does not define" in message
    assert "f.cu:1  tanf" in polytrig(*init, "--flags=-include stdio.h,f.cu", env=NO_GPU).stdout


def test_only_the_calls_that_reach_a_namesake_are_left_alone(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text("""struct Degrees {
      static __device__ float sin(float x) { return sinpif(x / 180); }
      static __device__ float twice(float x) { return 2 * sin(x); }
    };
    namespace { __global__ void k(float* x) { x[0] = sin(x[1]) + Degrees::twice(x[2]); } }""")
    lines = polytrig("init", "k.cu", "k", env=NO_GPU).stdout.splitlines()
    assert [line.split("  ")[-1].strip() for line in lines[1:4]] == [
        "can be replaced",
        "left alone: it may be the project's own function",
        "can be replaced",
    ]


def test_init_names_the_members_of_structs_in_arrays_and_variables(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text(WITH_STRUCTS)
    polytrig("init", "k.cu", "k", env=NO_GPU)
    config = tmp_path / "k.toml"
    text = config.read_text()
    for line in [
        'atoms.x = { type = "f32", size = 1048576 }',
        'atoms.kind = { type = "i32", size = 1048576 }',
        'job.count = { type = "i32", value = 1048576 }',
        '# settings.scale = { type = "f32", value = 1 }',
        '# totals = { type = "f32", size = 1048576',
    ]:
        assert line in text
    config.write_text(text.replace("# settings", "settings").replace("# totals", "totals"))
    assert "its arguments match" in polytrig.refusal("run", config, env=NO_GPU)


def test_init_says_that_pointers_in_an_array_stay_null(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text(
        "__constant__ float* rows[2];\n__global__ void k(float* x) { *x = sinf(*rows[1]); }"
    )
    polytrig("init", "k.cu", "k", env=NO_GPU)
    assert "pointers in an array cannot be given" in (tmp_path / "k.toml").read_text()


def test_init_names_every_member_of_a_large_struct(polytrig, tmp_path):
    members = [f"gain{i}" for i in range(100)]
    (tmp_path / "k.cu").write_text(f"""struct Settings {{ int n; float {", ".join(members)}; }};
    __global__ void k(float* x, Settings s) {{ x[s.n] = sinf(s.gain99); }}""")
    polytrig("init", "k.cu", "k", env=NO_GPU)
    config = (tmp_path / "k.toml").read_text()
    assert re.findall(r'^s\.(\w+) = { type = "f32"', config, re.MULTILINE) == members


def test_a_header_for_c_may_redefine_auto(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text("""#define auto __auto_type
    struct Turn { float angle; };
    __global__ void k(float* x, Turn turn) { *x = sinf(turn.angle); }""")
    polytrig("init", "k.cu", "k", env=NO_GPU)
    assert 'turn.angle = { type = "f32"' in (tmp_path / "k.toml").read_text()


@pytest.mark.parametrize(
    ("flags", "call"),
    [
        ("-arch=sm_80", "cosf"),
        ("-gencode arch=compute_86,code=sm_86 --generate-code=arch=compute_75,code=sm_75", "cosf"),
        ("-arch sm_52", "sinf"),
        ("-arch=native", "sinf"),
    ],
)
def test_without_a_gpu_the_flags_give_the_architecture(polytrig, tmp_path, flags, call):
    (tmp_path / "k.cu").write_text("""__global__ void k(float* x) {
    #if __CUDA_ARCH__ >= 800
      *x = cosf(*x);
    #else
      *x = sinf(*x);
    #endif
    }""")
    assert call in polytrig("init", "k.cu", "k", f"--flags={flags}", env=NO_GPU).stdout
    assert call in polytrig.refusal("run", "k.toml", env=NO_GPU)


def test_an_architectures_own_instructions_compile(polytrig, tmp_path, stub_gpu):
    (tmp_path / "k.cu").write_text("""__global__ void k(float* x) {
      asm volatile("wgmma.fence.sync.aligned;");
      *x = sinf(*x);
    }""")
    polytrig("init", "k.cu", "k", "--flags=-gencode arch=compute_90a,code=sm_90a", env=NO_GPU)
    config = tmp_path / "k.toml"
    config.write_text('method = "original"\n' + config.read_text())
    (record,) = polytrig.json("run", config, env=stub_gpu(90))["records"]
    assert record["status"] == "ok"
    assert "wgmma" in polytrig.refusal("run", config, env=stub_gpu(89))


def test_the_functions_of_halves_are_listed(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text("""#include <cuda_fp16.h>
    __global__ void k(half* x, half2* y) { *x = hsin(0.5f) + half(tanhf(*x)); *y = h2exp(*y); }""")
    lines = polytrig("init", "k.cu", "k", env=NO_GPU).stdout.splitlines()
    assert [re.split("  +", line)[1:] for line in lines[1:4]] == [
        ["hsin", "f32", "left alone: generate does not know hsin"],
        ["tanhf", "f32", "can be replaced"],
        ["h2exp", "__half2", "left alone: generate does not know h2exp"],
    ]


def test_a_kernel_named_like_its_launcher_is_listed_with_its_types(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text("""__global__ void k(float* x, int n) { x[n] = sinf(*x); }
    void k(float* x, int n, int block) { k<<<1, block>>>(x, n); }""")
    listed = polytrig.refusal("init", "k.cu", "k", env=NO_GPU).splitlines()[-1].strip()
    assert listed == "k(float*, int)"
    assert "k.cu:1  sinf" in polytrig("init", "k.cu", listed, env=NO_GPU).stdout


@pytest.mark.parametrize("header", ["absent.h", "outer.h"])
def test_a_missing_header_is_not_blamed_on_the_config(polytrig, tmp_path, header):
    (tmp_path / "outer.h").write_text('#include "absent.h"')
    (tmp_path / "k.cu").write_text(f'#include "{header}"')
    message = polytrig.refusal("init", "k.cu", "k", env=NO_GPU)
    assert "k.cu:1" in message and "absent.h" in message
    assert "config" not in message


def test_init_names_a_managed_variable(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text("""__managed__ double gains[3];
    __global__ void k(float* x) { *x = sinf(*x) * gains[threadIdx.x]; }""")
    polytrig("init", "k.cu", "k", env=NO_GPU)
    assert '# gains = { type = "f64", size = 3' in (tmp_path / "k.toml").read_text()


def test_a_pointer_to_pointers_can_be_null(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text("""struct Extra { const float** rows; int n; };
    __global__ void k(float* x, Extra extra) { *x = sinf(extra.rows ? **extra.rows : *x); }""")
    polytrig("init", "k.cu", "k", env=NO_GPU)
    config = tmp_path / "k.toml"
    assert "its arguments match" in polytrig.refusal("run", config, env=NO_GPU)
    config.write_text(config.read_text().replace("rows = { size = 0", "rows = { size = 2"))
    assert "can only be null" in polytrig.refusal("run", config, env=NO_GPU)


def test_init_takes_empty_flags_as_none(polytrig, tmp_path):
    (tmp_path / "k.cu").write_text("__global__ void k(float* x) { *x = sinf(*x); }")
    polytrig("init", "k.cu", "k", "--flags=", env=NO_GPU)
    assert "its arguments match" in polytrig.refusal("run", "k.toml", env=NO_GPU)


@pytest.mark.parametrize("members", ["float sums[1000];", "float sums[1000]; int count;"])
def test_init_guesses_a_single_large_struct(polytrig, tmp_path, members):
    (tmp_path / "k.cu").write_text(f"""struct Totals {{ {members} }};
    __global__ void k(Totals* totals) {{ totals->sums[0] = sinf(totals->sums[1]); }}""")
    polytrig("init", "k.cu", "k", env=NO_GPU)
    assert "size = 1000," in (tmp_path / "k.toml").read_text()
    assert "its arguments match" in polytrig.refusal("run", "k.toml", env=NO_GPU)


@pytest.mark.usefixtures("gpu")
class TestOnGpu:
    def test_structs_behind_pointers_and_in_variables_get_their_members(self, polytrig, tmp_path):
        (tmp_path / "k.cu").write_text(WITH_STRUCTS)
        (tmp_path / "k.toml").write_text(STRUCTS_CONFIG)
        original, coarse = polytrig.json("run", "k.toml")["records"]
        assert [(call["runs"], call["arguments"]) for call in original["details"]["calls"]] == [
            (3, [12, 17]),
            (3, pytest.approx([0, 0.002])),
        ]
        assert original["errors"]["rel_l2"] < 1e-6
        assert 1e-3 < coarse["errors"]["rel_l2"] < 1

    def test_a_managed_variable_is_set_beside_a_null_pointer(self, polytrig, tmp_path):
        (tmp_path / "k.cu").write_text("""__managed__ float angle;
        __global__ void k(float* x, float** rows) { *x = sinf(rows ? **rows : angle); }""")
        (tmp_path / "k.toml").write_text("""workload = "kernel"
        method = "original"
        [kernel]
        file = "k.cu"
        name = "k"
        grid = 1
        block = 1
        arguments = { x = { size = 1 }, rows = { size = 0 } }
        globals = { angle = 3 }""")
        (record,) = polytrig.json("run", "k.toml")["records"]
        assert [call["arguments"] for call in record["details"]["calls"]] == [[3, 3]]

    @pytest.mark.parametrize(
        "failure",
        ["__trap();", "for (const long long t = clock64(); clock64() - t < 8000000000;) {}"],
        ids=["fault", "no_end"],
    )
    def test_a_search_outlives_the_candidates_that_stop_the_kernel(
        self, polytrig, tmp_path, failure
    ):
        (tmp_path / "k.cu").write_text(FRAGILE.replace("FAIL", failure))
        (tmp_path / "k.toml").write_text(FRAGILE_CONFIG)
        report = polytrig.json("run", "k.toml")
        (record,) = report["records"]
        assert [
            [suspect["place"] for suspect in fault] for fault in record["details"]["faults"]
        ] == [["k.cu:6"]]
        assert record["details"]["tried"] > 1
        assert "at k.cu:6, the kernel faulted or did not end" in report["conclusion"]
