"""What `polytrig run` makes of a config, before it measures anything."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CLEAN = """\
workload = "mriq"
input = ["radial,samples=64"]
energy = false

[sweep]
method = ["sinf", "poly"]
degree = [5, 7]
reduction = ["half"]
prec-div = [false]
"""


@pytest.fixture
def points(polytrig, tmp_path):
    def read(text):
        (tmp_path / "c.toml").write_bytes(text.encode())
        return polytrig.json("run", "c.toml", "--dry-run")["points"]

    return read


def test_axes_multiply_but_only_where_they_apply(points, tmp_path):
    common = {"input": "radial,samples=64", "prec-div": False}
    assert points(CLEAN) == [
        common | {"method": "sinf"},
        common | {"method": "poly", "degree": 5, "reduction": "half"},
        common | {"method": "poly", "degree": 7, "reduction": "half"},
    ]
    assert not (tmp_path / "results").exists()


def test_sweeps_add_up_and_override_the_top(points):
    found = points(
        'workload = "mriq"\nmethod = "mix:7"\n'
        "[[sweep]]\nsfu_share = { from = 0.1, to = 0.3, step = 0.1 }\n"
        '[[sweep]]\nmethod = "table"\nsfu_share = 0.5\n'
    )
    assert [(p["method"], p.get("sfu_share")) for p in found] == [
        ("mix:7", 0.1),
        ("mix:7", 0.2),
        ("mix:7", 0.3),
        ("table", None),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("workload", "\ufeffworkload"),
        ("\n", "\r\n"),
        ("\n", " # Notes\r"),
        (" = ", "\u00a0= "),
        ('"mriq"', '"MRIQ"'),
        ('"radial,samples=64"', '"Radial,Samples=64"'),
        ('"sinf", "poly"', '"SINF", " Poly "'),
        ('["half"]', '"Half"'),
        ("[false]", "False  # Don't say \"TRUE"),
        ("[false]", '"no"'),
        ("[5, 7]", '["5", 7.0, 7]'),
        ("[5, 7]", "{ from = 5, to = 8, step = 2 }"),
        ("prec-div", "Prec_Div"),
        ("[sweep]", "[[sweep]]"),
        ("[sweep]", ""),
    ],
)
def test_a_config_as_people_type_it_gives_the_same_points(points, old, new):
    assert points(CLEAN.replace(old, new)) == points(CLEAN)


def test_paths_keep_their_letters(points):
    assert points('workload = "mriq"\ninput = "Data/True É.bin"')[0]["input"] == "Data/True É.bin"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("degree", "dergee", "c.toml:7: unknown key 'dergee'; the nearest is 'degree'"),
        ("workload", "worklod", "c.toml:1: unknown key 'worklod'; the nearest is 'workload'"),
        ("[sweep]", "[swep]", "c.toml:5: unknown key 'swep'; the nearest is 'sweep'"),
        ('workload = "mriq"', "", "the key 'workload' is missing"),
        ('"mriq"', '"mri"', "c.toml:1: workload: 'mri' is not one of mriq,"),
        ('"poly"', '"ploy"', "c.toml:6: method: unknown method 'ploy'"),
        ("[5, 7]", "[5,\n7.5]", "c.toml:8: degree: 7.5 is not a whole number"),
        ("[5, 7]", "[]", "c.toml:7: degree: the list is empty"),
        ("[5, 7]", "[[5]]", "c.toml:7: degree: expected one value, not a list"),
        ("[5, 7]", "5\nDegree = 7", "c.toml:8: Degree: the key is given twice"),
        ('["half"]', "half", "c.toml:8: this is not valid TOML"),
        ('["half"]', '"third"', "c.toml:8: reduction:"),
        ("prec-div", "energy", "c.toml:9: energy: this is no axis"),
        ("energy = false", "version = 2", "reads configs of version 1"),
        ("samples=64", "sample=64", "c.toml:2: input:"),
    ],
)
def test_a_fault_is_named_with_its_line(polytrig, tmp_path, old, new, message):
    (tmp_path / "c.toml").write_text(CLEAN.replace(old, new))
    assert message in polytrig.refusal("run", "c.toml")
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    "axes",
    [
        "samples = { from = 1, to = 1e15 }",
        "samples = { from = 1, to = 5000 }\nvoxels = { from = 1, to = 5000 }",
        "[[sweep]]\nsamples = { from = 1, to = 6000 }\n[[sweep]]\nvoxels = { from = 1, to = 6000 }",
    ],
)
def test_too_large_a_sweep_is_refused_before_it_starts(polytrig, tmp_path, axes):
    (tmp_path / "c.toml").write_text(f'workload = "mriq"\n{axes}')
    assert "the limit is 10000" in polytrig.refusal("run", "c.toml", timeout=20)
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a." * 50000 + "a = 1", "c.toml:2: a key may have at most 16 parts"),
        ("[" + '"a" . ' * 50000 + "a]", "at most 16 parts"),
        ("[[" + "1." * 50000 + "1]]", "at most 16 parts"),
        ("a = " + "{a.a.a.a.a.a.a.a = " * 20000, "nested"),
        ("a = " + "[" * 50000, "nested"),
    ],
    ids=["key", "table", "tables", "inline", "list"],
)
def test_deep_nesting_is_refused(polytrig, tmp_path, text, message):
    (tmp_path / "c.toml").write_text(f'workload = "mriq"\n{text}\n')
    assert message in polytrig.refusal("run", "c.toml", "--dry-run")


def test_dots_in_numbers_and_text_are_no_nesting(polytrig, tmp_path):
    shares = ", ".join(str(i / 40) for i in range(1, 40))
    dots = "." * 40
    text = f'workload = "mriq"\nname = "{dots}" # {dots}\nmethod = "mix"\nsfu_share = [{shares}]'
    (tmp_path / "c.toml").write_text(text)
    assert len(polytrig.json("run", "c.toml", "--dry-run")["points"]) == 39


def test_every_shipped_config_is_valid_and_built_in(polytrig):
    listing = polytrig("run", "--list").stdout
    files = sorted((ROOT / "experiments" / "configs").glob("*.toml"))
    assert len(files) >= 10
    for file in files:
        assert file.stem in listing
        by_name = polytrig.json("run", file.stem, "--dry-run")
        assert by_name == polytrig.json("run", file, "--dry-run")
        assert len(by_name["points"]) > 1
    assert "quickstart" in polytrig.refusal("run", "quikstart")
