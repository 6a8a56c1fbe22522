#pragma once

// All of the torch layer, except for the DLPack export in <brine/pytorch/dlpack.hpp>.

#include <brine/brine.hpp>
#include <brine/pytorch/check.hpp>
#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/convert_file.hpp>
#include <brine/pytorch/diff.hpp>
#include <brine/pytorch/load_into.hpp>
#include <brine/pytorch/names.hpp>
#include <brine/pytorch/save.hpp>
#include <brine/pytorch/selection.hpp>
#include <brine/pytorch/state_dict.hpp>
#include <brine/pytorch/stats.hpp>
#include <brine/pytorch/storage.hpp>
#include <brine/pytorch/summary.hpp>
#include <brine/pytorch/tensor.hpp>
