// SPDX-License-Identifier: 0BSD
#pragma once

#include "blas.h"

#if __has_include(<hipblaslt/hipblaslt.h>)
#include <hipblaslt/hipblaslt.h>
#else
// Many projects make a handle in a header that all their files share. A file that does more needs hipBLASLt installed.
using hipblasLtHandle_t = void*;
extern "C" hipblasStatus_t hipblasLtCreate(hipblasLtHandle_t* handle);
extern "C" hipblasStatus_t hipblasLtDestroy(hipblasLtHandle_t handle);
#endif
