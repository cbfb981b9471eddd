# mypy: allow-untyped-decorators
"""The kernels of the Triton peer. Sines and cosines come from the special-function unit.

A program takes one tile of voxels, and shares the samples with the others along the grid's second
axis. It writes its own copy of the result, and the caller adds the copies up.

With DEPTH > 0, x and k are rows of DEPTH halves, and phases are their product on the tensor cores.
With DEPTH = 0 they are floats, a row for each of TERMS, and phases are made with FMAs.
All arrays are padded with zeros to whole tiles. k is in radians.
"""

from typing import Any

import triton
import triton.language as tl
from triton.language import constexpr


@triton.jit
def sine_and_cosine(angles: tl.tensor) -> Any:
    # tl.sin and tl.cos are the math library's, with its reduction.
    sine = tl.inline_asm_elementwise(
        "sin.approx.ftz.f32 $0, $1;", "=f,f", [angles], tl.float32, True, 1
    )
    cosine = tl.inline_asm_elementwise(
        "cos.approx.ftz.f32 $0, $1;", "=f,f", [angles], tl.float32, True, 1
    )
    return sine, cosine


@triton.jit
def remainder(value: tl.tensor) -> Any:
    """What rounding to a half loses."""
    return (value - value.to(tl.float16).to(tl.float32)).to(tl.float16)


@triton.jit
def share_of(tiles: tl.tensor) -> Any:
    """This program's range of the samples' tiles."""
    index, count = tl.program_id(1), tl.num_programs(1)
    return tiles * index // count, tiles * (index + 1) // count


@triton.jit
def load_points(
    points: tl.tensor, indices: tl.tensor, COUNT: constexpr, TERMS: constexpr, DEPTH: constexpr
) -> Any:
    if DEPTH > 0:
        loaded = tl.load(points + indices[:, None] * DEPTH + tl.arange(0, DEPTH))
    else:
        loaded = ()
        for term in tl.static_range(TERMS):
            loaded += (tl.load(points + term * COUNT + indices),)
    return loaded


@triton.jit
def phasors(x: tl.tensor, k: tl.tensor, TERMS: constexpr, DEPTH: constexpr) -> Any:
    """A row for each voxel and a column for each sample, from the results of load_points."""
    if DEPTH > 0:
        angles = tl.dot(x, k.T)
    else:
        angles = x[0][:, None] * k[0][None, :]
        for term in tl.static_range(1, TERMS):
            angles += x[term][:, None] * k[term][None, :]
    return sine_and_cosine(angles)


@triton.jit
def sum_with_fmas(
    x: tl.tensor,
    k: tl.tensor,
    w: tl.tensor,
    copies: tl.tensor,
    VOXELS: constexpr,
    SAMPLES: constexpr,
    TERMS: constexpr,
    DEPTH: constexpr,
    TILE_VOXELS: constexpr,
    TILE_SAMPLES: constexpr,
) -> None:
    """For one column. w is a row of real parts and a row of imaginary parts."""
    voxels = tl.program_id(0) * TILE_VOXELS + tl.arange(0, TILE_VOXELS)
    own_x = load_points(x, voxels, VOXELS, TERMS, DEPTH)
    real = tl.zeros((TILE_VOXELS, TILE_SAMPLES), tl.float32)
    imaginary = tl.zeros_like(real)
    first, last = share_of(SAMPLES // TILE_SAMPLES)
    for tile in range(first, last):
        samples = tile * TILE_SAMPLES + tl.arange(0, TILE_SAMPLES)
        sine, cosine = phasors(own_x, load_points(k, samples, SAMPLES, TERMS, DEPTH), TERMS, DEPTH)
        w_real, w_imaginary = tl.load(w + samples), tl.load(w + SAMPLES + samples)
        real += cosine * w_real[None, :]
        real -= sine * w_imaginary[None, :]
        imaginary += cosine * w_imaginary[None, :]
        imaginary += sine * w_real[None, :]
    result = copies + 2 * (tl.program_id(1).to(tl.int64) * VOXELS + voxels)
    tl.store(result, tl.sum(real, axis=1))
    tl.store(result + 1, tl.sum(imaginary, axis=1))


@triton.jit
def weights_to_halves(
    w: tl.tensor,
    halves: tl.tensor,
    GIVEN_SAMPLES: constexpr,
    SAMPLES: constexpr,
    COLUMNS: constexpr,
    WIDTH: constexpr,
    SPLIT: constexpr,
    TILE_SAMPLES: constexpr,
) -> None:
    """Fills halves[piece, function, 2 column + part, sample]. Function 0 is the cosine, whose
    factor is w, and 1 is the sine, with i w. Piece 1, if there is one, is what piece 0 lost."""
    samples = tl.program_id(0) * TILE_SAMPLES + tl.arange(0, TILE_SAMPLES)[None, :]
    columns = tl.arange(0, WIDTH // 2)[:, None]
    source = w + 2 * (samples * COLUMNS + columns)
    exists = (samples < GIVEN_SAMPLES) & (columns < COLUMNS)
    real, imaginary = tl.load(source, exists, 0.0), tl.load(source + 1, exists, 0.0)
    factors = (real, imaginary, -imaginary, real)
    for index in tl.static_range(4):
        target = halves + (index // 2 * WIDTH + 2 * columns + index % 2) * SAMPLES + samples
        tl.store(target, factors[index].to(tl.float16))
        if SPLIT:
            tl.store(target + 2 * WIDTH * SAMPLES, remainder(factors[index]))


@triton.jit
def add_products(sums: tl.tensor, functions: tl.tuple, factors: tl.tuple) -> Any:
    return tl.dot(functions[1], factors[1], tl.dot(functions[0], factors[0], sums))


@triton.jit
def sum_on_tensor_cores(
    x: tl.tensor,
    k: tl.tensor,
    halves: tl.tensor,
    copies: tl.tensor,
    VOXELS: constexpr,
    SAMPLES: constexpr,
    TERMS: constexpr,
    DEPTH: constexpr,
    TILE_VOXELS: constexpr,
    TILE_SAMPLES: constexpr,
    COLUMNS: constexpr,
    WIDTH: constexpr,
    SPLIT: constexpr,
) -> None:
    """With SPLIT, two more products for each function make up for the rounding of both factors."""
    voxels = tl.program_id(0) * TILE_VOXELS + tl.arange(0, TILE_VOXELS)
    own_x = load_points(x, voxels, VOXELS, TERMS, DEPTH)
    reals = tl.arange(0, WIDTH)[None, :]
    sums = tl.zeros((TILE_VOXELS, WIDTH), tl.float32)
    first, last = share_of(SAMPLES // TILE_SAMPLES)
    for tile in range(first, last):
        samples = tile * TILE_SAMPLES + tl.arange(0, TILE_SAMPLES)
        sine, cosine = phasors(own_x, load_points(k, samples, SAMPLES, TERMS, DEPTH), TERMS, DEPTH)
        rounded = (cosine.to(tl.float16), sine.to(tl.float16))
        lost = (remainder(cosine), remainder(sine))
        place = halves + reals * SAMPLES + samples[:, None]
        factors = (tl.load(place), tl.load(place + WIDTH * SAMPLES))
        sums = add_products(sums, rounded, factors)
        if SPLIT:
            sums = add_products(sums, lost, factors)
            place += 2 * WIDTH * SAMPLES
            sums = add_products(sums, rounded, (tl.load(place), tl.load(place + WIDTH * SAMPLES)))
    rows = tl.program_id(1).to(tl.int64) * VOXELS + voxels[:, None]
    tl.store(copies + rows * 2 * COLUMNS + reals, sums, reals < 2 * COLUMNS)
