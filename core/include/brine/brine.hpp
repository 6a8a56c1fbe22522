#pragma once

// All of brine::core and brine::io. PyTorch checkpoints are in <brine/pytorch.hpp>, and Boost's `cpp_int`, which is
// slow to compile, in <brine/big_int.hpp>.

#include <brine/builder.hpp>
#include <brine/convert.hpp>
#include <brine/document.hpp>
#include <brine/dump.hpp>
#include <brine/file.hpp>
#include <brine/known_type.hpp>
#include <brine/load.hpp>
#include <brine/load_each.hpp>
#include <brine/npy.hpp>
#include <brine/numpy.hpp>
#include <brine/pickle_writer.hpp>
#include <brine/python.hpp>
#include <brine/reading.hpp>
#include <brine/registry.hpp>
#include <brine/scipy.hpp>
#include <brine/text.hpp>
#include <brine/times.hpp>
#include <brine/value.hpp>
#include <brine/version.hpp>
