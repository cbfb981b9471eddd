"""`polytrig verify`: what passes, and what does not."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from generated import generate


@pytest.fixture(scope="module")
def made(program_path, tmp_path_factory):
    path = tmp_path_factory.mktemp("verify") / "f.h"
    return generate(
        program_path, path, "sin", "--max-error", "1e-4", "--range", "4:8", "--reduction", "half"
    )


@pytest.fixture
def verify(polytrig, tmp_path):
    def verify_text(text, *options, status):
        (tmp_path / "edited.h").write_bytes(text.encode())
        return polytrig("verify", "edited.h", *options, status=status)

    return verify_text


def test_it_finds_what_generate_found_and_compares_the_library(polytrig, made):
    report = polytrig.json("verify", made.path)
    assert report["passes"]
    for key in ("max_abs_error", "max_abs_error_input", "max_ulp_error", "checksum"):
        assert report[key] == made.report[key]
    assert report["inputs"] == 2**23 + 1
    assert 0.49 < report["library"]["sinf"]["max_ulp_error"] <= 2
    assert (report["library"]["__sinf"] is None) == (report["device"] == "cpu")


def test_a_constant_altered_by_its_last_bit_fails(verify, made):
    text = made.path.read_text()
    body = text.index("float fast_sin(float x)")
    constants = [m for m in re.finditer(r"0x1\.\w{4,}p[-+]\d+", text) if m.start() > body]
    assert len(constants) >= 3
    for constant in (constants[0], constants[-1]):
        neighbour = float(np.nextafter(np.float32(float.fromhex(constant[0])), np.float32(0)))
        edited = text[: constant.start()] + neighbour.hex() + text[constant.end() :]
        assert "breaks its contract" in verify(edited, status=1).stderr


def test_an_edit_too_small_to_change_a_result_fails(verify, program_path, tmp_path):
    options = ("sin", "--max-ulp", "0.501", "--range", "1:1.1")
    text = generate(program_path, tmp_path / "wide.h", *options).path.read_text()
    constant = re.search(r"fma\(POLYTRIG_DOUBLE\(-?(0x1\.\w{9,}p-\d+)", text)[1]
    edited = text.replace(constant, np.nextafter(float.fromhex(constant), 0).hex())
    breaches = verify(edited, status=1).stderr
    assert "its constants are not those" in breaches
    assert "checksum" not in breaches


def test_a_formatted_header_among_the_users_code_passes(verify, made):
    text = f"static const float before = 0x1p3f;\n{made.path.read_text()}float after = 0x1p4f;\n"
    formatter = ["clang-format", "--style=LLVM"]
    if not shutil.which(formatter[0]):
        pytest.skip("clang-format is not installed")
    verify(subprocess.check_output(formatter, input=text, text=True), "--no-compare", status=0)


@pytest.mark.parametrize(
    ("wrong", "shown"), [("0.5f", "1.44"), ("polytrig_from_bitsf(0x7fc00000u)", "inf")]
)
def test_one_wrong_input_among_millions_is_named(verify, made, wrong, shown):
    opening = "float fast_sin(float x) {"
    edited = made.path.read_text().replace(opening, f"{opening} if (x == 5.0625f) return {wrong};")
    assert re.search(
        rf"{shown[:3]}\S* at x = 5.0625, above the budget", verify(edited, status=1).stderr
    )


def test_close_calls_are_decided_exactly(verify, made):
    for factor, status in ((1 + 1e-13, 0), (1 - 1e-13, 1)):
        budget = repr(made.report["max_abs_error"] * factor)
        edited = re.sub(r"(Budget: +)\S+", rf"\g<1>{budget}", made.path.read_text())
        verify(edited, "--no-compare", status=status)


def test_a_widened_domain_fails(verify, made):
    verify(made.path.read_text().replace("4 to 8", "4 to 9"), status=1)


def test_a_file_saved_on_windows_passes(verify, made):
    verify("\ufeff" + made.path.read_text().replace("\n", "\r\n"), "--no-compare", status=0)


def test_a_name_picks_one_of_several_headers(verify, made):
    text = made.path.read_text()
    both = text + text.replace("fast_sin", "other")
    assert "fast_sin, other" in verify(both, status=2).stderr
    verify(both, "--name", "other", "--no-compare", status=0)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("// polytrig function header", "// header", "no contract"),
        ("format 1", "format 3", "format 3"),
        ("// Domain:", "// Region:", "no 'Domain' line"),
        ("4 to 8", "4 to many", "damaged"),
        ("4 to 8", "8 to 4", "empty"),
        ("  return ", "  return return ", "does not compile"),
    ],
)
def test_damaged_files_are_refused(verify, made, old, new, cause):
    text = made.path.read_text()
    assert old in text
    assert cause in verify(text.replace(old, new), status=2).stderr
