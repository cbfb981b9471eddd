// The names that release 0.1 had in experiments/, for programs that were written against it.
#pragma once

#include "compat/kernels.hpp"
#include "experiments/run.hpp"
