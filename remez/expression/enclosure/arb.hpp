// Arb's headers, wherever they are. Only the files of this folder include this one.
#pragma once

// FLINT declares its conversions to and from MPFR only if it finds that header included.
#include <mpfr.h>

#if __has_include(<flint/arb.h>)
#include <flint/arb.h>
#include <flint/arb_hypgeom.h>
#include <flint/arb_poly.h>
#else
#include <arb.h>
#include <arb_hypgeom.h>
#include <arb_poly.h>
#endif
