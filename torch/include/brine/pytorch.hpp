#pragma once

// All of the torch layer, except for the DLPack export in <brine/pytorch/dlpack.hpp>.

#include <brine/brine.hpp>
#include <brine/pytorch/checkpoint.hpp>
#include <brine/pytorch/classes.hpp>
#include <brine/pytorch/convert_file.hpp>
#include <brine/pytorch/load_into.hpp>
#include <brine/pytorch/save.hpp>
#include <brine/pytorch/state_dict.hpp>
#include <brine/pytorch/storage.hpp>
#include <brine/pytorch/summary.hpp>
#include <brine/pytorch/tensor.hpp>
